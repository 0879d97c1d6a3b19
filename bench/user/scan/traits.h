// What a function's text suggests about how it works.
#pragma once

#include "bench/user/scan/dependencies.h"

// These only suggest what to try, and what to say. Whether a function is right is found by running it.
typedef struct {
    bool thread_index, thread_y, block_index, block_y; // it reads threadIdx, or its y; likewise blockIdx
    bool third_axis;                                   // it reads the z of either
    bool grid_size;                                    // it reads gridDim
    bool static_shared, dynamic_shared;
    bool cooperates; // its threads share work through shared memory, shuffles or atomics, or stride by blockDim
    bool tiled;      // a constant, and not blockDim alone, says how large a block is
    bool launches, cublas, uploads;
    bool openmp, openacc;
} Traits;

Traits traits_of(const Outline *outline, const Dependencies *needs);
