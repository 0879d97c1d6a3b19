// The part of a file that one function needs, and what its words say of how it works.
#pragma once

#include "bench/user/scan/outline.h"

typedef struct {
    LIST(const Item *) items; // the function itself and all that it needs, in the file's order
    StringSet names;          // all that it mentions, through macros too
    Spans spans;              // its code, and the bodies of its macros
} Dependencies;

// `also` is a text with further names that it needs, or "".
Dependencies dependencies_of(const Outline *outline, const Item *function, const char *also);

bool dependencies_include(const Dependencies *needs, const Item *item);

void dependencies_free(Dependencies *needs);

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
