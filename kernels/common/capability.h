#pragma once

#include "core/variant.h"

// The oldest cards whose tensor cores take each format.
enum { TENSOR_F16_FROM = 70, TENSOR_INT8_FROM = 72, TENSOR_TF32_FROM = 80, TENSOR_F64_FROM = 80 };

static inline bool card_has_tensor_cores(const Job *job, int from, Error *error) {
    return job->card.capability >= from ||
           fail(error, EXIT_MISSING, "it needs the tensor cores of compute capability %d.%d, and this GPU is %d.%d",
                from / 10, from % 10, job->card.capability / 10, job->card.capability % 10);
}
