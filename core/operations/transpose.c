// B (n×m) = Aᵀ, where A is m×n
#include "core/operation.h"

static Geometry geometry(Shape s) { return (Geometry){{{s.m, s.n}, {0, 1}, {s.n, s.m}}, 1}; }

// B[i][j] = A[j][i]
static void reference(Shape s, size_t i, size_t j, TermSink *sum) { add_term(sum, j * s.n + i, NO_FACTOR); }

const Operation transpose_operation = {
    .formula = "B = Aᵀ",
    .operands = {"A", "", "B"},
    .roles = {"a", "", "b"},
    .hints = {"", ""},
    .function_hints = "transp",
    .size_syntax = "N | MxN",
    .has_m = true,
    .types = FLOATS,
    .block_is_2d = true,
    .default_block = {32, 8},
    .score_size = {{2048}, 1},
    .sweep = {"256,1000", "256,1000,2048", "4096", "8x32,32x32"},
    .geometry = geometry,
    .reference = reference,
};
