// Runs a launch's blocks, one after another. How many it runs and checks depends on what they cost: see SimSettings.
#pragma once

#include "sim/machine/warp.h"

// The launch has its device, kernel, grid, block size and dynamic shared memory. `arguments` point to the values of
// the kernel's parameters.
void grid_run(Launch *launch, void *const *arguments);
