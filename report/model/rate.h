// What a problem's speed is counted in: its arithmetic, or its bytes if it has no arithmetic.
#pragma once

#include "core/operation.h"

typedef enum { RATE_FLOPS, RATE_INTEGER_OPS, RATE_BYTES } RateKind;

static inline RateKind type_rate_kind(Type type) { return type_precision(type) ? RATE_FLOPS : RATE_INTEGER_OPS; }

static inline RateKind problem_rate_kind(Problem problem) {
    return problem_flops(problem) > 0 ? type_rate_kind(problem.type) : RATE_BYTES;
}

static inline double problem_work(Problem problem) {
    return problem_flops(problem) > 0 ? problem_flops(problem) : problem_bytes(problem);
}

// Billions of operations or bytes a second, if the problem is solved in `ms`.
static inline double problem_rate(Problem problem, double ms) { return problem_work(problem) / (ms * 1e6); }
