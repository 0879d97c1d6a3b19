// A 4×4 matrix M applied to each of n points, which are the rows of p (n×4) and of q (n×4)
#include "core/operation.h"
#include "core/operations/hints.h"

static Geometry geometry(Shape s) { return (Geometry){{{4, 4}, {s.n, 4}, {s.n, 4}}, 4}; }

// q[i][j] = Σ M[j][c]·p[i][c]
static void reference(Shape s, size_t i, size_t j, TermSink *sum) {
    (void)s;
    for (size_t c = 0; c < 4; c++) add_term(sum, j * 4 + c, i * 4 + c);
}

static Product product(Shape s) { return (Product){s.n, 4, 4, {OPERAND_SECOND, 4, 1}, {OPERAND_FIRST, 1, 4}}; }

const Operation transform_operation = {
    .formula = "q[i] = M·p[i]",
    .operands = {"M", "p", "q"},
    .roles = {"a", "x", "y"},
    .hints = {HINTS_MATRIX, HINTS_VECTOR},
    .size_syntax = "N",
    .types = FLOATS,
    .default_block = {64, 4},
    .score_size = {{1 << 22}, 1},
    .cpu_score_variant = "omp",
    .geometry = geometry,
    .reference = reference,
    .flops_per_term = 2,
    .product = product,
};
