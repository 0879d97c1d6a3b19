// The integer arguments that are not sizes: a block's side, a count of elements or of bytes, or the 4 of a 4×4 matrix.
// Each is taken for a size until a call that gives it another meaning is right.
#pragma once

#include "bench/user/infer/search.h"

// Leaves the calls that are worth trying further, and marks as invented the integers whose meaning is only our guess.
// `pinned` is the --block, or {0, 0}.
bool integers_infer(UserKernel *kernel, Block pinned, Calls *calls, Error *error);
