// C (m×n) = A (m×k) · B (k×n)
#include "core/operation.h"
#include "core/operations/hints.h"

static Geometry geometry(Shape s) { return (Geometry){{{s.m, s.k}, {s.k, s.n}, {s.m, s.n}}, s.k}; }

// C[i][j] = Σ A[i][p]·B[p][j]
static void reference(Shape s, size_t i, size_t j, TermSink *sum) {
    for (size_t p = 0; p < s.k; p++) add_term(sum, i * s.k + p, p * s.n + j);
}

static Product product(Shape s) { return (Product){s.m, s.n, s.k, {OPERAND_FIRST, s.k, 1}, {OPERAND_SECOND, s.n, 1}}; }

const Operation gemm_operation = {
    .formula = "C = A·B",
    .operands = {"A", "B", "C"},
    .roles = {"a", "b", "c"},
    .hints = {HINTS_LEFT, HINTS_RIGHT},
    .size_syntax = "N | MxNxK",
    .has_m = true,
    .has_k = true,
    .types = FLOATS_AND_I32 | NARROW_FLOATS,
    .block_is_2d = true,
    .default_block = {16, 16},
    .score_size = {{1024}, 1},
    .cpu_score_variant = "omp-blocked",
    .geometry = geometry,
    .reference = reference,
    .flops_per_term = 2,
    .product = product,
};
