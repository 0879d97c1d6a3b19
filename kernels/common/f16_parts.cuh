// An f32 as two f16: a high part, and a low part that holds what rounding left over. gemm/split_f32.cu explains why.
#pragma once

#include <cuda_fp16.h>

constexpr int PART_BITS = 11;
constexpr float LOW_SCALE = 1 << PART_BITS; // low parts are stored this much larger, so that they do not underflow

// Magnitudes compare as their bits do, so integer instructions find the largest.
__device__ inline unsigned magnitude(float value) { return __float_as_uint(fabsf(value)); }

// The exponent that brings a magnitude to between 2¹⁴ and 2¹⁵, near the top of f16's range. It stops at 126, which
// already lifts the least f32 into that range.
__device__ inline int shift_for(unsigned largest) { return min(14 + 127 - static_cast<int>(largest >> 23), 126); }

// For an exponent from −126 to 127.
__device__ inline float power_of_two(int exponent) { return __int_as_float((exponent + 127) << 23); }

// Takes a row's shift and a column's out of a sum. Together they can be beyond f32's range, so it takes two steps.
__device__ inline float unscaled(float sum, int shifts) {
    const int half = shifts / 2;
    return sum * power_of_two(-half) * power_of_two(half - shifts);
}

struct PairOfParts {
    __half2 high, low;
};

__device__ inline PairOfParts split_pair(float first, float second) {
    const __half2 high = __floats2half2_rn(first, second);
    return {high,
            __floats2half2_rn((first - __low2float(high)) * LOW_SCALE, (second - __high2float(high)) * LOW_SCALE)};
}

// A pair as a register holds it.
__device__ inline unsigned bits_of(const __half2 &pair) { return reinterpret_cast<const unsigned &>(pair); }
