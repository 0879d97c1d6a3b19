// Runs a warp's instructions.
#pragma once

#include "sim/machine/warp.h"

// Until all of its lanes have exited or wait at a barrier, or it gives way to other warps.
void warp_run(Launch *launch, Warp *warp);
