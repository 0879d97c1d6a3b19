// The floating-point formats as bits, and the rounding modes.
#pragma once

#include <math.h>

#include "sim/machine/kernel.h"

// The value of one number of a floating-point type. For a pair, it is that of the low half.
double float_value(uint64_t bits, PtxType type);

// A value in a type's bits, rounded as the host's mode says, or with `away` to the nearest with ties away from zero.
// A NaN narrower than f64 becomes the GPU's own.
uint64_t float_bits(double value, PtxType type, bool away);

// Sets the host's mode, which is otherwise ROUND_NEAREST.
void set_rounding(Rounding rounding);

// .ftz: zero in place of a subnormal number.
double flush(double value, PtxType type);

// .sat: the nearest number from 0 to 1. A NaN becomes 0.
static inline double saturate(double value) { return value > 0 ? fmin(value, 1) : 0; }

// These take a number over a NaN, and order -0 below +0.
static inline double minimum(double a, double b) { return isnan(a) || b < a || (a == b && signbit(b)) ? b : a; }
static inline double maximum(double a, double b) { return isnan(a) || b > a || (a == b && signbit(a)) ? b : a; }
