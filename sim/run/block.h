// The warp scheduler: runs one block, a warp at a time, each until it must wait.
#pragma once

#include "sim/machine/warp.h"

// Makes the warps and the variables that all of the launch's blocks use in turn. Fails if they would take too much
// memory. Close them either way.
bool blocks_open(Launch *launch);
void blocks_close(Launch *launch);

void block_run(Launch *launch, uint64_t index);

// Starting a warp costs about as much as so many steps.
enum { WARP_START_STEPS = 8 };

// The i-th of a sample of `count` blocks. Multiples of the golden ratio spread evenly, and do not line up with any row
// length.
static inline uint64_t spread_block(unsigned i, uint64_t count) {
    const double turns = i * 0.6180339887;
    return (uint64_t)((turns - (unsigned)turns) * (double)count);
}
