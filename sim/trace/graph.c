#include "sim/trace/graph.h"

#include <string.h>

#include "core/prefix.h"
#include "sim/machine/formats.h"

enum { MAX_NODES = 1 << 22 };

static Tag add_node(Launch *launch, const Instruction *in, Node node) {
    Tracer *tracer = launch->device->tracer;
    if (tracer->nodes.count == MAX_NODES) return tracer->first_node;
    node.file = ptx_file(launch->kernel->module, in->location);
    node.line = in->location.line;
    node.type = (uint8_t)in->types[0];
    APPEND(&tracer->nodes, node);
    return tracer->first_node + (Tag)tracer->nodes.count - 1;
}

Tag trace_leaf(Launch *launch, const Instruction *in, NodeKind kind) {
    return add_node(launch, in, (Node){.kind = (uint8_t)kind});
}

static Tag or_constant(Launch *launch, const Instruction *in, Tag tag, uint64_t bits) {
    const PtxType type = in->types[0];
    if (tag) return tag;
    const double value =
        ptx_is_float(type) ? float_value(bits, type) : (double)(int64_t)sign_extend(bits, ptx_types[type].bytes);
    return add_node(launch, in, (Node){.constant = value, .kind = NODE_CONSTANT});
}

static NodeKind kind_of(const Instruction *in) {
    static const struct {
        const char *name;
        NodeKind kind;
    } kinds[] = {{"fma", NODE_MULTIPLY_ADD}, {"mad", NODE_MULTIPLY_ADD}, {"mul", NODE_MULTIPLY},
                 {"add", NODE_ADD},          {"sub", NODE_SUBTRACT},     {"neg", NODE_NEGATE},
                 {"cvt", NODE_CONVERT},      {"mov", NODE_COPY},         {"selp", NODE_COPY}};
    for (size_t i = 0; i < COUNT(kinds) && !ptx_types[in->types[0]].half && !strstr(in->opcode, ".hi"); i++)
        if (starts_with(in->opcode, kinds[i].name)) return kinds[i].kind;
    return NODE_OPAQUE;
}

Tag trace_arithmetic(Launch *launch, Warp *warp, const Instruction *in, unsigned lane, const Tag *inputs, Tag first) {
    const Tag opaque = launch->device->tracer->first_node;
    Node node = {.kind = (uint8_t)kind_of(in)};
    if (node.kind == NODE_COPY) {
        // A `mov` may join two halves, and a `selp` may choose by a traced value.
        return inputs[in->input_count - 1] == (in->dependence == USES_SELECTED ? 0 : first) ? first : opaque;
    }
    if (node.kind == NODE_OPAQUE || in->input_count > (node.kind == NODE_CONVERT ? 1 : 3)) return opaque;
    for (unsigned i = 0; i < in->input_count; i++)
        node.inputs[i] = or_constant(launch, in, inputs[i], input_at(warp, in, i, lane));
    return add_node(launch, in, node);
}

Tag trace_load(Launch *launch, const Instruction *in, const Region *region, size_t offset, unsigned bytes, Tag tag) {
    if (region->tags[offset / 2] != region->tags[(offset + bytes - 1) / 2]) return launch->device->tracer->first_node;
    if (region->copies > 1) return tag;
    return add_node(launch, in, (Node){{{tag}}, .kind = region->space == SPACE_SHARED ? NODE_RELOAD : NODE_LOAD});
}

// A constant is worth a node only in global memory, where it may be an output.
Tag trace_store(Launch *launch, const Instruction *in, const Region *region, uint64_t bits, Tag tag) {
    if (region->space != SPACE_GLOBAL) return tag;
    if (!tag && bits && !ptx_is_float(in->types[0]))
        tag = launch->device->tracer->first_node; // it may be a float's bits
    return add_node(launch, in, (Node){{{or_constant(launch, in, tag, bits)}}, .kind = NODE_STORE});
}

Tag trace_atomic_add(Launch *launch, const Instruction *in, const uint64_t bits[2], const Tag tags[2]) {
    const Node sum = {{{or_constant(launch, in, tags[0], bits[0]), or_constant(launch, in, tags[1], bits[1])}},
                      .kind = NODE_ADD};
    return add_node(launch, in, (Node){{{add_node(launch, in, sum)}}, .kind = NODE_STORE});
}

// The tag that an array on the host holds at an address, or NULL.
static Tag *host_tag(const Tracer *tracer, uint64_t address) {
    for (const TracedArray *array = tracer->arrays; array < tracer->arrays + tracer->array_count; array++)
        if (array->on_host && address - array->address < array->count * array->element_bytes)
            return &array->on_host[(address - array->address) / array->element_bytes];
    return NULL;
}

void trace_upload(const Tracer *tracer, Region *to, size_t offset, uint64_t from, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        const Tag *tag = host_tag(tracer, from + i);
        if (tag) region_mark(to, offset + i, 1, *tag);
    }
}

void trace_download(const Tracer *tracer, uint64_t to, const Region *from, size_t offset, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        Tag *tag = host_tag(tracer, to + i);
        if (tag) region_state(from, offset + i, 1, tag);
    }
}

void tracer_free(Tracer *tracer) {
    for (int i = 0; tracer && i < tracer->array_count; i++) free(tracer->arrays[i].on_host);
    if (tracer) free(tracer->nodes.items), free(tracer->block_starts.items);
    free(tracer);
}
