// What the scheduler and other instructions need of branches and barriers.
#pragma once

#include "sim/machine/warp.h"

// Stops the launch if this warp, or the whole launch, has taken too many steps.
void check_steps(Launch *launch, const Warp *warp, const Instruction *in);

// The member mask of a `_sync` instruction, which is its last input.
static inline Lanes members_of(const Warp *warp, const Instruction *in, unsigned lane) {
    return warp->registers[in->inputs[in->input_count ? in->input_count - 1 : 0]].narrow[lane];
}

// Synchronises the lanes with their members. Returns those that are there, or none if they must wait.
Lanes gather_members(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes);

// Lets lanes that wait for each other go on, once no others of their warp can run. Returns whether any can.
bool release_warp_syncs(Launch *launch, Warp *warp);

// Lets the block through its barrier, once none of its threads can run. Returns false if all have exited.
bool release_barrier(Launch *launch);

void exit_lanes(Warp *warp, Lanes lanes);
