// Copies from global to shared memory that go on while the thread computes.
#pragma once

#include "kernels/common/pack.cuh"

#if __CUDA_ARCH__ >= 800
constexpr bool HAS_ASYNC_COPY = true;
#else
constexpr bool HAS_ASYNC_COPY = false;
#endif

// From compute capability 8.0, the hardware carries 4 bytes or more there by itself. Otherwise the data waits in
// registers between `start` and `finish`, which must be given the same place.
template <typename T, int WIDTH, bool ASYNC = (sizeof(T) * WIDTH >= 4) && HAS_ASYNC_COPY>
struct Copy {
    // One that is not `wanted` reads nothing, and writes zeros.
    __device__ void start(T *to, const T *from, bool wanted) {
        constexpr int BYTES = WIDTH * sizeof(T);
        const unsigned place = static_cast<unsigned>(__cvta_generic_to_shared(to));
        // clang-format off
        if constexpr (BYTES == 16) // only these may go round the L1 cache
            asm volatile("{ .reg .pred skip; setp.eq.u32 skip, %2, 0;"
                         "  cp.async.cg.shared.global.L2::128B [%0], [%1], 16, skip; }"
                         :: "r"(place), "l"(from), "r"(+wanted) : "memory");
        else
            asm volatile("{ .reg .pred skip; setp.eq.u32 skip, %2, 0;"
                         "  cp.async.ca.shared.global.L2::128B [%0], [%1], %3, skip; }"
                         :: "r"(place), "l"(from), "r"(+wanted), "n"(BYTES) : "memory");
        // clang-format on
    }
    __device__ void finish(T *) const {}
};

template <typename T, int WIDTH>
struct Copy<T, WIDTH, false> {
    Pack<T, WIDTH> held = {};

    __device__ void start(T *, const T *from, bool wanted) { held = wanted ? load<WIDTH>(from) : Pack<T, WIDTH>{}; }
    __device__ void finish(T *to) const { store(to, held); }
};

// Copies the first `bytes` of 16, and writes zeros for the rest. It needs compute capability 8.0.
__device__ inline void copy_part_of_pack(void *to, const void *from, int bytes) {
    const unsigned place = static_cast<unsigned>(__cvta_generic_to_shared(to));
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(place), "l"(from), "r"(bytes)
                 : "memory");
}

// Makes a group of the copies that this thread has started since the last group.
__device__ inline void commit_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all of this thread's groups but the LATEST few.
template <int LATEST>
__device__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(LATEST) : "memory");
#endif
}
