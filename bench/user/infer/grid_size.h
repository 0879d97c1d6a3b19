// A kernel for matrices that is told no size, and works it out from its grid, as in `gridDim.x * TILE`.
#pragma once

#include "bench/user/infer/search.h"

typedef enum { GRID_SIZE_NO, GRID_SIZE_MAYBE, GRID_SIZE_YES } GridSize;

// Whether the kernel is one, going by what it does at a size beyond all of its constants. With GRID_SIZE_MAYBE it fills
// the output there, but with wrong values.
bool grid_size_test(UserKernel *kernel, const Call *call, GridSize *answer, Error *error);

// Fixes the call at the size of the buffers that `main` gives the kernel, if main's launch is right at that size.
bool grid_size_take_seen(Search *search, Call *call, Error *error);
