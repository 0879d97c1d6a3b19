// The warp scheduler: runs one block, a warp at a time, each until it must wait.
#pragma once

#include "sim/machine/warp.h"

// Makes the warps and the variables that all of the launch's blocks use in turn. Fails if they would take too much
// memory. Close them either way.
bool blocks_open(Launch *launch);
void blocks_close(Launch *launch);

void block_run(Launch *launch, uint64_t index);
