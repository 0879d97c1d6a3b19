// A variant in C is written once, in terms of Number. The build compiles its file once for each type, with
// NUMBER_TYPE set to f32, f64 or i32.
#pragma once

#include "core/variant.h"

typedef float Number_f32;
typedef double Number_f64;
typedef uint32_t Number_i32; // the bits of int32_t, but overflow wraps instead of being undefined

#define PASTE_(name, type) name##_##type
#define PASTE(name, type) PASTE_(name, type)

// `name` with this compilation's type on the end: TYPED(gemm_serial) is gemm_serial_f32 or its like.
#define TYPED(name) PASTE(name, NUMBER_TYPE)

typedef TYPED(Number) Number;

// Defines `launch`, for a variant that cannot fail, from `void function(const Job *)`.
#define PLAIN_LAUNCH(function)                                                                                         \
    static bool launch(const Job *job, Error *error) {                                                                 \
        (void)error;                                                                                                   \
        function(job);                                                                                                 \
        return true;                                                                                                   \
    }

// Defines the whole Code of such a variant, if it needs no hooks.
#define PLAIN_CODE(name, function) PLAIN_LAUNCH(function) const Code TYPED(name) = {.launch = launch}
