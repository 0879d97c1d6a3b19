// The points by which machines are compared. Every preset measures them.
#pragma once

#include "core/operation.h"

// The variant whose f32 time at the operation's score_size goes into a device's score, or NULL. These need no library,
// so that a score doesn't depend on what happens to be installed. The score is of five operations for good: a sixth
// would take it from every file that lacks that point.
static inline const char *score_variant(Device device, Op op) {
    const char *on_cpu = operation(op)->cpu_score_variant;
    return on_cpu && device == DEVICE_GPU ? "tuned" : on_cpu;
}

// A score leaves the tensor cores out, so this variant's f16 gemm of this size stands beside it.
#define TENSOR_FIGURE_VARIANT "tensor"
enum { TENSOR_FIGURE_SIZE = 4096 };
