// bf16 numbers on the host. A bf16 is the upper half of a float: a sign, 8 bits of exponent and 7 of fraction.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef uint16_t Bfloat;

enum { BFLOAT_SHIFT = 16, BFLOAT_NAN = 0x7fc0 };

static inline float bfloat_value(Bfloat number) {
    const uint32_t bits = (uint32_t)number << BFLOAT_SHIFT;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Ties go to the even neighbour.
static inline Bfloat bfloat_nearest(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits += (1 << (BFLOAT_SHIFT - 1)) - 1 + (bits >> BFLOAT_SHIFT) % 2;
    return isnan(value) ? BFLOAT_NAN : (Bfloat)(bits >> BFLOAT_SHIFT);
}
