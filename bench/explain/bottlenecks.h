// What holds a kernel back, going by its profile.
#pragma once

#include "bench/explain/explanation.h"

typedef enum {
    BOTTLENECK_UNCOALESCED,
    BOTTLENECK_BANK_CONFLICTS,
    BOTTLENECK_CONSTANT_MEMORY,
    BOTTLENECK_LOCAL_MEMORY,
    BOTTLENECK_REPEATED_WRITES,
    BOTTLENECK_PRINTS,
    BOTTLENECK_F64,
    BOTTLENECK_DIVERGENCE,
    BOTTLENECK_SMALL_BLOCK,
    BOTTLENECK_OCCUPANCY,
    BOTTLENECK_SPILLS,
    BOTTLENECK_SMALL_GRID,
    BOTTLENECK_COUNT
} BottleneckKind;

typedef struct {
    BottleneckKind kind;
    double weight;               // roughly how many times slower it makes the kernel; it only ranks them
    const AccessProfile *access; // the worst of its kind, or NULL
    const LineProfile *line;     // likewise
} Bottleneck;

enum { MAX_BOTTLENECKS = 3 };

// The costliest first. They point into the explanation.
typedef struct {
    Bottleneck items[BOTTLENECK_COUNT];
    size_t count;
} Bottlenecks;

Bottlenecks bottlenecks_find(const Explanation *explanation);

// The sectors beyond those that a full warp would need if each lane had an element of its own, and those lay side by
// side.
double scattered_sectors(const AccessProfile *access);
