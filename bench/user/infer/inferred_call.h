// The result of inference, and the call that follows from it at each size.
#pragma once

#include "bench/user/infer/launches.h"
#include "bench/user/infer/own_launch.h"
#include "bench/user/infer/search.h"

typedef struct {
    Call call; // its roles, and for a kernel the best of the usual launches
    OwnLaunch own;
    Score score;            // the best that any launch got
    bool guess_passes;      // `call` is right as it stands, on square sizes
    bool sizes_known;       // a size that is not square may be tried: any failure there is not from our mixing them up
    bool tile_is_oversized; // its block is that of a square tile, and too large for a GPU
    Op other_operation;     // that it computes instead, which is why inferring it failed; or OP_NONE
} InferredCall;

// Whether the file's own launch is the one to judge at this size.
bool inferred_uses_own(const UserKernel *kernel, const InferredCall *inferred, Shape shape, Block block);

// The call to judge at a size. `block` is {0, 0} unless the user chose one.
Call inferred_call(const UserKernel *kernel, const InferredCall *inferred, Shape shape, Block block);
