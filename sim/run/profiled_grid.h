// Runs as many of a launch's blocks as a profile can afford.
#pragma once

#include "sim/machine/warp.h"

void profile_blocks(Launch *launch);
