// Finds races in shared and global memory, whatever order the threads happened to run in.
//
// Two threads race if they touch the same bytes, one of them writes, and nothing orders them. These order them:
//
// - a barrier, for threads of one block;
// - __syncwarp or a `_sync` instruction, for the lanes in its mask;
// - a fence and then an atomic in the earlier thread's block, with an atomic in the later one's that follows it.
//
// Atomics do not race with each other, and neither do writes of one and the same value.
#pragma once

#include "sim/checkers/access.h"

void races_begin_launch(Launch *launch);
void races_begin_block(Launch *launch, uint64_t index);
void races_barrier(Launch *launch);
void races_sync_warp(Launch *launch, Warp *warp, Lanes lanes);
void races_fence(Launch *launch);

// `unchanged` is the lanes whose store left the memory as it was.
void races_check(Launch *launch, const Warp *warp, const Access *access, const AccessPart *part, Lanes unchanged);
