#pragma once

#include "core/cards.h"
#include "core/variant.h"
#include "kernels/common/cuda_ok.h"

// The oldest cards whose tensor cores serve each type, as TENSOR_F16_FROM and so on.
#define TENSOR_FROM(ID, name, storage, bits, range, summed_in, tensor_from, ...) TENSOR_##ID##_FROM = (tensor_from),
enum { GEMMLAB_TYPES(TENSOR_FROM, ) TENSOR_TF32_FROM = 80 };

// Refuses a card that has no tensor cores for the type, or that is older than the instructions in use.
static inline bool require_tensor_cores(const Job *job, Type type, int from, Error *error) {
    const int capability = job->card.capability;
    if (capability < from)
        return fail(error, EXIT_MISSING, "it needs the tensor cores of compute capability %d.%d, and this GPU is %d.%d",
                    from / 10, from % 10, capability / 10, capability % 10);
    struct cudaDeviceProp card;
    int device = 0; // not the job's, which the simulator does not have
    return cuda_ok(cudaGetDevice(&device), error) && cuda_ok(cudaGetDeviceProperties(&card, device), error) &&
           (card_has_tensor_cores(card.name, capability, type) ||
            fail(error, EXIT_MISSING, "%s has no tensor cores for %s", card.name, word_name(&type_words, type)));
}
