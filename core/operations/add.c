// C = A + B, all m×n
#include "core/operation.h"
#include "core/operations/hints.h"

static Geometry geometry(Shape s) {
    const MatrixShape all = s.m ? (MatrixShape){s.m, s.n} : (MatrixShape){s.n, 1}; // a user kernel may know no rows
    return (Geometry){{all, all, all}, 2};
}

// C[i][j] = A[i][j] + B[i][j]
static void reference(Shape s, size_t i, size_t j, TermSink *sum) {
    const size_t place = s.m ? i * s.n + j : i;
    add_term(sum, place, NO_FACTOR);
    add_term(sum, NO_FACTOR, place);
}

const Operation add_operation = {
    .formula = "C = A + B",
    .operands = {"A", "B", "C"},
    .roles = {"a", "b", "c"},
    .hints = {HINTS_LEFT, HINTS_RIGHT},
    .function_hints = "add sum plus",
    .size_syntax = "N | MxN",
    .has_m = true,
    .is_elementwise = true,
    .types = FLOATS,
    .default_block = {256, 1},
    .score_size = {{2048, 2048}, 2},
    .sweep = {"65536,1048576", "65536:4194304:x8", "16777216", "32,256,1024"},
    .lesson = TR("An addition uses each number once. Every byte that the kernel touches must also cross the link to "
                 "the host, which is far slower than the GPU's memory, so the transfers outweigh any kernel."),
    .teaches_transfers = true,
    .geometry = geometry,
    .reference = reference,
    .flops_per_term = 0.5,
};
