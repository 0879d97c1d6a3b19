// Moving 16 bytes with one instruction, which the tuned kernels all rely on.
#pragma once

#include <string.h>

#include "kernels/common/launch.cuh"

// How many elements fill the widest load.
template <typename T>
constexpr int WIDEST = 16 / sizeof(T);

// WIDTH neighbouring elements. Their address must be a multiple of their total size.
template <typename T, int WIDTH>
struct alignas(WIDTH * sizeof(T)) Pack {
    T at[WIDTH];
};

template <int WIDTH, typename T>
__device__ Pack<T, WIDTH> load(const T *address) {
    return *reinterpret_cast<const Pack<T, WIDTH> *>(address);
}

template <int WIDTH, typename T>
__device__ void store(T *address, Pack<T, WIDTH> pack) {
    *reinterpret_cast<Pack<T, WIDTH> *>(address) = pack;
}

// For data that is read only once: the caches drop it first, and keep what will be wanted again. Narrow loads
// are left as they are: they serve rows that start in mid-line, so the next warp wants the rest of the line.
template <int WIDTH, typename T>
__device__ Pack<T, WIDTH> load_once(const T *address) {
    if constexpr (WIDTH == 1) {
        return {*address};
    } else {
        const uint4 bits = __ldcs(reinterpret_cast<const uint4 *>(address));
        Pack<T, WIDTH> pack;
        static_assert(sizeof pack == sizeof bits);
        memcpy(&pack, &bits, sizeof pack);
        return pack;
    }
}
