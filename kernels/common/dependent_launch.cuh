// Programmatic dependent launch. A second kernel normally starts a microsecond or two after the first has ended, which
// is a tenth of a small gemv. From compute capability 9.0 it can start early, and wait on the GPU. Older cards get an
// ordinary launch.
#pragma once

#include "kernels/common/launch.cuh"

// In the first kernel: once every block has said this, the dependent kernel may take what room is free.
__device__ inline void launch_dependents() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// In the dependent kernel, before it touches memory: returns once the first kernel has ended and its writes can be
// seen.
__device__ inline void wait_for_primary() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Like launch, for a kernel that calls wait_for_primary.
template <typename... Parameters, typename... Arguments>
bool launch_dependent(const Job *job, Error *error, void (*kernel)(Parameters...), Grid grid, Arguments... arguments) {
    // It is the code that counts, and not the card: a new card may be running old PTX, which does not wait.
    cudaFuncAttributes compiled;
    if (!cuda_ok(cudaFuncGetAttributes(&compiled, kernel), error)) return false;
    if (compiled.ptxVersion < 90) return launch(job, error, kernel, grid, arguments...);
    return launch_with(job, error, {{}, true}, kernel, grid, arguments...);
}
