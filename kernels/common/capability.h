#pragma once

#include "core/variant.h"

// The oldest cards whose tensor cores serve each type, as TENSOR_F16_FROM and so on.
#define TENSOR_FROM(ID, name, storage, bits, range, summed_in, tensor_from, ...) TENSOR_##ID##_FROM = (tensor_from),
enum { GEMMLAB_TYPES(TENSOR_FROM, ) TENSOR_TF32_FROM = 80 };

static inline bool card_has_tensor_cores(const Job *job, int from, Error *error) {
    return job->card.capability >= from ||
           fail(error, EXIT_MISSING, "it needs the tensor cores of compute capability %d.%d, and this GPU is %d.%d",
                from / 10, from % 10, job->card.capability / 10, job->card.capability % 10);
}
