// What the scheduler needs of branches and barriers.
#pragma once

#include "sim/machine/warp.h"

// Stops the launch if this warp, or the whole launch, has taken too many steps.
void check_steps(Launch *launch, const Warp *warp, const Instruction *in);

// Lets lanes that wait for each other go on, once no others of their warp can run. Returns whether any can.
bool release_warp_syncs(Launch *launch, Warp *warp);

// Lets the block through its barrier, once none of its threads can run. Returns false if all have exited.
bool release_barrier(Launch *launch);

void exit_lanes(Warp *warp, Lanes lanes);
