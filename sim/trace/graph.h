// The graph of a traced run's values. A tag is then a node of it, and travels through registers and memory as the tag
// of an undefined value otherwise does. A value with no tag is a constant.
#pragma once

#include "sim/machine/warp.h"
#include "sim/trace.h"

typedef enum {
    NODE_OPAQUE, // made in a way that is not followed
    NODE_CONSTANT,
    NODE_UNWRITTEN,
    NODE_OUTSIDE,
    NODE_LOAD,
    NODE_RELOAD, // from shared memory
    NODE_STORE,
    NODE_COPY,
    NODE_CONVERT,
    NODE_NEGATE,
    NODE_ADD,
    NODE_SUBTRACT,
    NODE_MULTIPLY,
    NODE_MULTIPLY_ADD,
} NodeKind;

typedef struct {
    union {
        Tag inputs[3];
        double constant;
    };
    const char *file;
    unsigned line;
    uint8_t kind, type; // a NodeKind and a PtxType
} Node;

typedef struct {
    uint64_t address;
    size_t count, element_bytes;
    Tag first;    // its elements have a tag each, and no node
    Tag *on_host; // the tags that it holds, unless it is in a region
} TracedArray;

struct Tracer {
    TracedArray arrays[MAX_TRACED_ARRAYS];
    int array_count;
    Tag first_node;
    LIST(size_t) block_starts; // the number of nodes when each block began
    LIST(Node) nodes;          // the first is opaque, and stands for all that there is no room for
};

// Each gives the tag of what an instruction has just made. `first` is the first of `inputs` that is not 0.
Tag trace_leaf(Launch *launch, const Instruction *in, NodeKind kind);
Tag trace_arithmetic(Launch *launch, Warp *warp, const Instruction *in, unsigned lane, const Tag *inputs, Tag first);
Tag trace_load(Launch *launch, const Instruction *in, const Region *region, size_t offset, unsigned bytes, Tag tag);
Tag trace_store(Launch *launch, const Instruction *in, const Region *region, uint64_t bits, Tag tag);
Tag trace_atomic_add(Launch *launch, const Instruction *in, const uint64_t bits[2], const Tag tags[2]);

// These move tags between a region and an array on the host, as their bytes are copied.
void trace_upload(const Tracer *tracer, Region *to, size_t offset, uint64_t from, size_t bytes);
void trace_download(const Tracer *tracer, uint64_t to, const Region *from, size_t offset, size_t bytes);

void tracer_free(Tracer *tracer);
