// What a problem's speed is counted in: its arithmetic, or its bytes if it has no multiply-adds.
#pragma once

#include "core/operation.h"

typedef enum { RATE_FLOPS, RATE_INTEGER_OPS, RATE_BYTES } RateKind;

static inline RateKind type_rate_kind(Type type) { return type_precision(type) ? RATE_FLOPS : RATE_INTEGER_OPS; }

static inline RateKind problem_rate_kind(Problem problem) {
    return operation(problem.op)->flops_per_term >= 2 ? type_rate_kind(problem.type) : RATE_BYTES;
}

// Its operations or its bytes.
static inline double problem_amount(Problem problem) {
    return problem_rate_kind(problem) == RATE_BYTES ? problem_bytes(problem) : problem_flops(problem);
}

// Billions of those a second, if the problem is solved in `ms`.
static inline double problem_rate(Problem problem, double ms) { return problem_amount(problem) / (ms * 1e6); }
