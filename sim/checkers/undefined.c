#include "sim/checkers/undefined.h"

#include <string.h>

#include "sim/checkers/findings.h"
#include "sim/trace/graph.h"

enum { MAX_ORIGINS = 1 << 16 };

// Past MAX_ORIGINS, a read shares the origin of an earlier read by the same instruction.
Tag undefined_origin(Launch *launch, const Instruction *in, unsigned thread, const Region *region, uint64_t address,
                     unsigned bytes) {
    SimDevice *device = launch->device;
    const bool is_stray = region && !region_holds(region, address, bytes);
    if (device->tracer) return trace_leaf(launch, in, is_stray ? NODE_OUTSIDE : NODE_UNWRITTEN);
    for (size_t i = device->origins.count; device->origins.count >= MAX_ORIGINS && i > MAX_ORIGINS; i--)
        if (device->origins.items[i - 1].instruction == in && device->origins.items[i - 1].is_stray == is_stray)
            return (Tag)i;
    Origin origin = {launch->kernel, in, .place = place_of(region, address, bytes), .is_stray = is_stray};
    if (!region) origin.place.space = SPACE_REGISTER;
    memcpy(origin.block, launch->block, sizeof origin.block);
    unflatten(thread, launch->block_size, origin.thread);
    APPEND(&device->origins, origin);
    return (Tag)device->origins.count;
}

Tag undefined_tag(Launch *launch, Warp *warp, const Instruction *in, uint32_t number, unsigned lane) {
    if (warp->marks[number].unset & lane_bit(lane))
        lane_tag(warp, number, lane, undefined_origin(launch, in, warp->first_thread + lane, NULL, 0, 0));
    return warp->marks[number].tagged & lane_bit(lane) ? warp->registers[number].tags[lane] : 0;
}

// A defined 0 decides an `and`, and defined ones decide an `or`.
static bool decides_alone(const Warp *warp, const Instruction *in, unsigned input, unsigned lane) {
    const uint64_t decisive = in->dependence == USES_AND ? 0 : UINT64_MAX;
    return (in->dependence == USES_AND || in->dependence == USES_OR) &&
           !(warp->marks[in->inputs[input]].tagged & lane_bit(lane)) &&
           sign_extend(lane_read(&warp->registers[in->inputs[input]], in->wide_outputs, lane),
                       ptx_types[in->types[0]].bytes) == decisive;
}

static Tag output_tag(Launch *launch, Warp *warp, const Instruction *in, unsigned lane) {
    Tag tag = 0;
    for (unsigned i = 0; i < in->input_count; i++) {
        if (decides_alone(warp, in, i, lane)) return 0;
        const bool passed_over =
            in->dependence == USES_SELECTED && i == (warp->registers[in->inputs[2]].narrow[lane] ? 1u : 0u);
        if (!passed_over && !tag) tag = undefined_tag(launch, warp, in, in->inputs[i], lane);
    }
    return tag;
}

static Tag trace_lane(Launch *launch, Warp *warp, const Instruction *in, unsigned lane, Tag first) {
    Tag inputs[MAX_INPUTS];
    for (unsigned i = 0; i < in->input_count; i++) inputs[i] = undefined_tag(launch, warp, in, in->inputs[i], lane);
    return trace_arithmetic(launch, warp, in, lane, inputs, first);
}

void undefined_propagate(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    FOR_LANES (lane, lanes) {
        Tag tag = output_tag(launch, warp, in, lane);
        if (tag && launch->device->tracer) tag = trace_lane(launch, warp, in, lane, tag);
        for (unsigned i = 0; i < in->output_count; i++) lane_tag(warp, in->outputs[i], lane, tag);
    }
}

static void report(SimDevice *device, FindingKind kind, const Site *site, Tag tag) {
    const Origin *origin = &device->origins.items[tag - 1];
    if (origin->is_stray) return;
    Finding finding = {kind, .other = {.source.line = origin->instruction->location.line, .access = ACCESS_LOAD},
                       .place = origin->place};
    snprintf(finding.other.source.file, sizeof finding.other.source.file, "%s",
             ptx_file(origin->kernel->module, origin->instruction->location));
    memcpy(finding.other.block, origin->block, sizeof origin->block);
    memcpy(finding.other.thread, origin->thread, sizeof origin->thread);
    finding.site = site ? *site : finding.other;
    finding_add(&device->report, finding);
}

void undefined_check(Launch *launch, Warp *warp, const Instruction *in, uint32_t number, Lanes lanes,
                     FindingKind kind) {
    FOR_LANES (lane, warp->marks[number].tagged & lanes) {
        if (launch->device->tracer || !finding_is_new(launch, kind, in)) return;
        const Site site = site_of(launch, in, warp->first_thread + lane, ACCESS_NONE);
        report(launch->device, kind, &site, undefined_tag(launch, warp, in, number, lane));
    }
}

bool undefined_report_output(SimDevice *device, Tag tag) {
    report(device, FINDING_UNDEFINED_OUTPUT, NULL, tag);
    return !device->origins.items[tag - 1].is_stray;
}
