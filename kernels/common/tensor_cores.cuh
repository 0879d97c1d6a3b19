// Whether a kernel can use the tensor cores here. That takes both the card and the build: code compiled for an older
// card runs on a newer one too, but without the newer instructions.
#pragma once

#include "kernels/common/launch.cuh"

extern "C" {
#include "kernels/common/capability.h"
}

// The capability that this pass of the compiler makes code for.
#ifdef __CUDA_ARCH__
constexpr int COMPILED_FOR = __CUDA_ARCH__ / 10;
#else
constexpr int COMPILED_FOR = 0;
#endif

inline bool refuse_build(const Job *job, Error *error) {
    if (CUDART_VERSION < 12000 && job->card.capability == 90)
        return fail(error, EXIT_MISSING,
                    "this build's toolkit is too old for this GPU's tensor cores: build with CUDA 12 or later");
    return fail(error, EXIT_MISSING, "this build has no tensor-core code for the GPU: add %d to -Dgpu_archs",
                job->card.capability);
}

// Whether the card gets code of this kernel that was compiled for at least this capability.
template <typename Kernel>
bool can_run(const Job *job, Kernel kernel, int capability, Error *error) {
    cudaFuncAttributes compiled;
    return cuda_ok(cudaFuncGetAttributes(&compiled, kernel), error) &&
           (compiled.ptxVersion >= capability || refuse_build(job, error));
}

// A block gets more than 48 KiB of shared memory only if its kernel has asked.
template <typename Kernel>
bool allow_shared(Kernel kernel, size_t bytes, Error *error) {
    const cudaFuncAttribute limit = cudaFuncAttributeMaxDynamicSharedMemorySize;
    return cuda_ok(cudaFuncSetAttribute(kernel, limit, static_cast<int>(bytes)), error);
}
