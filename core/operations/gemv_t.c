// y (n) = Aᵀ · x (m), where A is m×n
#include "core/operation.h"
#include "core/operations/hints.h"

static Geometry geometry(Shape s) { return (Geometry){{{s.m, s.n}, {s.m, 1}, {s.n, 1}}, s.m}; }

// y[i] = Σ A[p][i]·x[p]
static void reference(Shape s, size_t i, size_t j, TermSink *sum) {
    (void)j;
    for (size_t p = 0; p < s.m; p++) add_term(sum, p * s.n + i, p);
}

static Product product(Shape s) { return (Product){s.n, 1, s.m, {OPERAND_FIRST, 1, s.n}, {OPERAND_SECOND, 1, 1}}; }

const Operation gemv_t_operation = {
    .formula = "y = Aᵀ·x",
    .operands = {"A", "x", "y"},
    .roles = {"a", "x", "y"},
    .hints = {HINTS_MATRIX, HINTS_VECTOR},
    .size_syntax = "N | MxN",
    .has_m = true,
    .types = FLOATS,
    .default_block = {32, 8},
    .score_size = {{4096}, 1},
    .cpu_score_variant = "omp-blocked",
    .geometry = geometry,
    .reference = reference,
    .flops_per_term = 2,
    .product = product,
};
