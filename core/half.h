// f16 numbers on the host, where C11 has no such type: a sign, 5 bits of exponent and 10 of fraction.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef uint16_t Half;

enum { HALF_PRECISION = 11, HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_LEAST_NORMAL = 0x400 };

// A float has 13 more bits of fraction, and its exponent's bias is greater by 112.
enum { HALF_SHIFT = 13, HALF_REBIAS = 112 << 23 };

static inline float half_value(Half half) {
    const uint32_t magnitude = half & (HALF_SIGN - 1), bits = (magnitude << HALF_SHIFT) + HALF_REBIAS;
    float value;
    memcpy(&value, &bits, sizeof value);
    if (magnitude < HALF_LEAST_NORMAL) value = 0x1p-24f * (float)magnitude;
    if (magnitude >= HALF_INFINITY) value = magnitude == HALF_INFINITY ? INFINITY : NAN;
    return copysignf(value, (float)(int16_t)half); // random signs would defeat a branch
}

// Ties go to the even neighbour.
static inline Half half_nearest(float value) {
    const float magnitude = fabsf(value);
    uint32_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    bits = (bits - HALF_REBIAS + (1 << (HALF_SHIFT - 1)) - 1 + (bits >> HALF_SHIFT) % 2) >> HALF_SHIFT;
    if (magnitude < 0x1p-14f) bits = (uint32_t)lrintf(0x1p24f * magnitude);
    if (!(magnitude < 0x1p16f)) bits = isnan(value) ? HALF_NAN : HALF_INFINITY;
    return (Half)(bits + (signbit(value) != 0) * HALF_SIGN);
}
