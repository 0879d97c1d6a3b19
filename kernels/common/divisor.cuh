#pragma once

#include <stdint.h>

// A GPU has no instruction for integer division, and the few that find a block's tile would take a tenth of a small
// gemm's time. So the host works out the reciprocal, and the GPU multiplies. It is exact for divisors under 2³¹.
struct Divisor {
    uint64_t reciprocal = 0; // in units of 2⁻⁶⁴, rounded down

    Divisor() = default;
    explicit Divisor(unsigned value) : reciprocal(value ? UINT64_MAX / value : 0) {}

    // The upper word of (number + 1) · reciprocal.
    __host__ __device__ unsigned quotient(unsigned number) const {
        const uint64_t next = number + 1, lower = next * static_cast<uint32_t>(reciprocal);
        return static_cast<unsigned>((next * (reciprocal >> 32) + (lower >> 32)) >> 32);
    }
};
