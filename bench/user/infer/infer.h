// Works out how a function is meant to be called.
#pragma once

#include "bench/user/infer/launches.h"
#include "bench/user/infer/own_launch.h"
#include "bench/user/infer/search.h"
#include "core/filters.h"

typedef struct {
    Call call; // its roles, and for a kernel the best of the usual launches
    OwnLaunch own;
    Score score;        // the best that any launch got
    bool guess_passes;  // `call` is right as it stands, on square sizes
    bool sizes_settled; // a size that is not square may be tried: any failure there is not from our mixing them up
} Settled;

// `pinned` gives --op, --size and --block. It fails if the function cannot be called, or if the user must choose.
bool settle(Subject *subject, const Filters *pinned, Settled *settled, Error *error);

// Whether the file's own launch is the one to judge at this size.
bool settled_uses_own(const Subject *subject, const Settled *settled, Shape shape, Block block);

// The call to judge at a size. `block` is {0, 0} unless the user chose one.
Call settled_call(const Subject *subject, const Settled *settled, Shape shape, Block block);
