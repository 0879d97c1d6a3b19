// y (m) = A (m×n) · x (n)
#include "core/operation.h"
#include "core/operations/hints.h"

static Geometry geometry(Shape s) { return (Geometry){{{s.m, s.n}, {s.n, 1}, {s.m, 1}}, s.n}; }

// y[i] = Σ A[i][p]·x[p]
static void reference(Shape s, size_t i, size_t j, TermSink *sum) {
    (void)j;
    for (size_t p = 0; p < s.n; p++) add_term(sum, i * s.n + p, p);
}

static Product product(Shape s) { return (Product){s.m, 1, s.n, {OPERAND_FIRST, s.n, 1}, {OPERAND_SECOND, 1, 1}}; }

const Operation gemv_operation = {
    .formula = "y = A·x",
    .operands = {"A", "x", "y"},
    .roles = {"a", "x", "y"},
    .hints = {HINTS_MATRIX, HINTS_VECTOR},
    .size_syntax = "N | MxN",
    .has_m = true,
    .types = FLOATS,
    .default_block = {32, 8},
    .score_size = {{4096}, 1},
    .cpu_score_variant = "omp",
    .geometry = geometry,
    .reference = reference,
    .flops_per_term = 2,
    .product = product,
};
