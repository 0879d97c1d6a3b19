// The modifiers of f32 and f64 arithmetic.
#pragma once

#include "sim/machine/kernel.h"

// Runs the instruction's `plain` code under its rounding mode, .ftz and .sat.
Compute compute_with_modifiers;
