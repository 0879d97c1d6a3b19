#pragma once

#include <cuda_runtime_api.h>

#include "core/error.h"

// Turns a CUDA status into our error idiom.
static inline bool cuda_ok(cudaError_t status, Error *error) {
    return status == cudaSuccess ||
           fail(error, EXIT_INTERNAL, "%s: %s", cudaGetErrorName(status), cudaGetErrorString(status));
}
