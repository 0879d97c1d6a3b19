// f16 and bf16 in device code. They differ only in how a sum is rounded, and in the names of instructions.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <type_traits>

#include "kernels/common/tensor_cores.cuh"

template <typename T>
constexpr bool IS_BF16 = std::is_same_v<T, __nv_bfloat16>;

template <typename T>
constexpr int NARROW_FROM = IS_BF16<T> ? TENSOR_BF16_FROM : TENSOR_F16_FROM;

// Two neighbouring elements, rounded with one instruction, as the bits that memory holds.
template <typename T>
__device__ unsigned round_pair(float first, float second) {
    unsigned bits;
    if constexpr (IS_BF16<T>) asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(bits) : "f"(first), "f"(second));
    if constexpr (!IS_BF16<T>) asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(bits) : "f"(first), "f"(second));
    return bits;
}
