// y (n) = a · x (n) + y
#include "core/operation.h"
#include "core/operations/hints.h"

static Geometry geometry(Shape s) { return (Geometry){{{1, 1}, {s.n, 1}, {s.n, 1}}, 1}; }

// y[i] += a·x[i]
static void reference(Shape s, size_t i, size_t j, TermSink *sum) {
    (void)s, (void)j;
    add_term(sum, 0, i);
}

static Product product(Shape s) { return (Product){s.n, 1, 1, {OPERAND_SECOND, 1, 1}, {OPERAND_FIRST, 1, 1}}; }

const Operation axpy_operation = {
    .formula = "y = a·x + y",
    .operands = {"a", "x", "y"},
    .roles = {"a", "x", "y"},
    .hints = {HINTS_MATRIX, HINTS_VECTOR},
    .size_syntax = "N",
    .types = FLOATS,
    .accumulates = true,
    .first_is_scalar = true,
    .default_block = {256, 1},
    .score_size = {{1 << 22}, 1},
    .cpu_score_variant = "omp",
    .geometry = geometry,
    .reference = reference,
    .flops_per_term = 2,
    .product = product,
};
