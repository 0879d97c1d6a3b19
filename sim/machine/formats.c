#include "sim/machine/formats.h"

#include <fenv.h>

typedef union {
    float value;
    uint32_t bits;
} Single;
typedef union {
    double value;
    uint64_t bits;
} Double;

static int bias_of(PtxType type) { return (1 << (ptx_types[type].exponent_bits - 1)) - 1; }

static double power_of_two(int exponent) { return (Double){.bits = (uint64_t)(exponent + 1023) << 52}.value; }

double float_value(uint64_t bits, PtxType type) {
    if (ptx_types[type].half) type = ptx_types[type].half;
    if (type == PTX_F64) return (Double){.bits = bits}.value;
    if (type != PTX_F16)
        return (double)(Single){.bits =
                                    (uint32_t)bits << (type == PTX_BF16 ? 16 : 0) & (type == PTX_TF32 ? ~0x1fffu : ~0u)}
            .value;
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    const double magnitude = exponent == 31  ? (fraction > 0 ? (double)NAN : (double)INFINITY)
                             : exponent == 0 ? fraction * 0x1p-24
                                             : (1024 + fraction) * power_of_two(exponent - 25);
    return bits & 0x8000 ? -magnitude : magnitude;
}

// The bits of a format with fewer than a double's, as if it had no others after them.
static uint32_t round_to(double value, PtxType type, bool away) {
    const int fraction_bits = ptx_types[type].fraction_bits, width = ptx_types[type].exponent_bits + fraction_bits,
              bias = bias_of(type);
    const uint32_t sign = signbit(value) ? 1u << width : 0, infinity = (uint32_t)(2 * bias + 1) << fraction_bits;
    if (isnan(value)) return (1u << width) - 1;
    if (isinf(value)) return sign | infinity;
    const int own = (int)((Double){value}.bits >> 52 & 0x7ff) - 1023, exponent = own < 1 - bias ? 1 - bias : own;
    if (exponent > bias) { // only a mode that rounds this sign towards zero stops short of infinity
        const bool stops = fabs(rint(copysign(0.75, value))) < 1;
        return sign | (infinity - stops);
    }
    // A fraction that rounds up to the next power of two carries into the exponent, as it should.
    const double scaled = value * power_of_two(fraction_bits - exponent);
    return sign |
           (((uint32_t)(exponent + bias - 1) << fraction_bits) + (uint32_t)fabs(away ? round(scaled) : rint(scaled)));
}

uint64_t float_bits(double value, PtxType type, bool away) {
    if (ptx_types[type].half) type = ptx_types[type].half;
    if (type == PTX_F64) return (Double){value}.bits;
    if (type == PTX_F32) return isnan(value) ? INT32_MAX : (Single){(float)value}.bits;
    return round_to(value, type, away) << (type == PTX_TF32 ? 13 : 0);
}

void set_rounding(Rounding rounding) {
    static const int modes[] = {[ROUND_NEAREST] = FE_TONEAREST,
                                [ROUND_ZERO] = FE_TOWARDZERO,
                                [ROUND_DOWN] = FE_DOWNWARD,
                                [ROUND_UP] = FE_UPWARD,
                                [ROUND_AWAY] = FE_TONEAREST};
    fesetround(modes[rounding]);
}

double flush(double value, PtxType type) {
    return fabs(value) < power_of_two(1 - bias_of(type)) ? copysign(0, value) : value;
}
