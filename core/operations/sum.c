// s = Σ x, where x has n elements
#include "core/operation.h"

static Geometry geometry(Shape s) { return (Geometry){{{s.n, 1}, {0, 1}, {1, 1}}, s.n}; }

static void reference(Shape s, size_t i, size_t j, TermSink *sum) {
    (void)i, (void)j;
    for (size_t p = 0; p < s.n; p++) add_term(sum, p, NO_FACTOR);
}

const Operation sum_operation = {
    .formula = "s = Σ x",
    .operands = {"x", "", "s"},
    .roles = {"x", "", "s"},
    .hints = {"", ""},
    .function_hints = "sum reduc total",
    .size_syntax = "N",
    .types = FLOATS_AND_I32,
    .default_block = {256, 1},
    .score_size = {{1 << 22}, 1},
    .sweep = {"65536,1048576", "65536:4194304:x8", "16777216", "32,1024"},
    .geometry = geometry,
    .reference = reference,
    .flops_per_term = 1,
};
