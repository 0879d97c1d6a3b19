// The stages of inference, in order: the whole numbers, the operands, the launch, the sizes, the shared memory.
#pragma once

#include "bench/user/infer/inferred_call.h"
#include "core/filters.h"

typedef struct {
    Search search;
    UserKernel *kernel;
    const Filters *pinned;
    InferredCall *inferred;
    bool given_passes; // the launch that the file or the options give
} Inference;

// Runs all of the stages, for the kernel's present operation.
bool infer_arguments(Inference *work, Error *error);

// Runs only the one that tells m, n and k apart.
bool infer_sizes(Inference *work, Error *error);
