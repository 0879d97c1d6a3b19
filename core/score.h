// The points by which machines are compared. Every preset measures them.
#pragma once

#include "core/words.h"

// The variant whose f32 time at the operation's score_size goes into a device's score. These need no library, so that
// a score doesn't depend on what happens to be installed.
static inline const char *score_variant(Device device, Op op) {
    const Set blocked = SET(OP_GEMM) | SET(OP_GEMV_T);
    return device == DEVICE_GPU ? "tuned" : (blocked & SET(op)) ? "omp-blocked" : "omp";
}

// A score leaves the tensor cores out, so this variant's f16 gemm of this size stands beside it.
#define TENSOR_FIGURE_VARIANT "tensor"
enum { TENSOR_FIGURE_SIZE = 4096 };
