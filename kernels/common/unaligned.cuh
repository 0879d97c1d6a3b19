// Wide loads and stores need an address that is a multiple of 16. Data that starts elsewhere is cut from the aligned
// packs that it lies in.
#pragma once

#include "kernels/common/pack.cuh"

constexpr unsigned PACK_BYTES = 16, PACK_WORDS = 4;
using RawPack = Pack<unsigned, PACK_WORDS>;

// Moves what starts `offset` bytes into the first pack to its start. The last pack is used up. The offset is under 16.
template <int COUNT>
__device__ void shift_down(RawPack (&packs)[COUNT], unsigned offset) {
    constexpr int KEPT = (COUNT - 1) * PACK_WORDS;
    const auto word = [&](int i) -> unsigned & { return packs[i / PACK_WORDS].at[i % PACK_WORDS]; };
#pragma unroll
    for (int i = 0; i < KEPT + 2; i++) word(i) = offset & 8 ? word(i + 2) : word(i);
#pragma unroll
    for (int i = 0; i < KEPT + 1; i++) word(i) = offset & 4 ? word(i + 1) : word(i);
#pragma unroll
    for (int i = 0; i < KEPT; i++) word(i) = __funnelshift_r(word(i), word(i + 1), offset % 4 * 8);
}

__device__ inline unsigned offset_in_pack(const void *address) {
    return reinterpret_cast<uintptr_t>(address) % PACK_BYTES;
}

// The pack that starts at any element. Both of the aligned ones that it lies in must be inside the matrix.
template <typename T>
__device__ Pack<T, WIDEST<T>> load_unaligned(const T *first) {
    const unsigned offset = offset_in_pack(first);
    const auto *const aligned = reinterpret_cast<const RawPack *>(reinterpret_cast<const char *>(first) - offset);
    RawPack packs[] = {aligned[0], aligned[1]};
    shift_down(packs, offset);
    Pack<T, WIDEST<T>> pack;
    memcpy(&pack, packs, sizeof pack);
    return pack;
}
