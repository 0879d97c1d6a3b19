// The data region that both OpenACC variants run in. A job's pointers are host addresses, whose arrays are `present`
// on the GPU.
//
// So is the job itself, and the loops read their sizes from it. libgomp would otherwise allocate, copy and free the
// scalars of each launch, which doubles what a launch costs.
#pragma once

#include "core/variant.h"

// The async queue that stands for the worker's CUDA stream.
enum { QUEUE = 1 };

extern const DataRegion openacc_region;
