// s = Σ x, where x has n elements
#include "core/operation.h"

static Geometry geometry(Shape s) { return (Geometry){{{s.n, 1}, {0, 1}, {1, 1}}, s.n}; }

static void reference(Shape s, size_t i, size_t j, TermSink *sum) {
    (void)i, (void)j;
    for (size_t p = 0; p < s.n; p++) add_term(sum, p, NO_FACTOR);
}

static const Gain gains[] = {
    {"tiled", TR("a block adds its numbers in a tree, and no thread waits for its turn at the output")},
    {"tuned", TR("each thread first sums many numbers, and a warp then joins its sums by shuffles, with no barrier")},
    {0},
};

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
    .lesson = TR(
        "A sum has one output for all of its threads. Atomic additions to it, as the naive kernel makes, take turns. A "
        "tree in shared memory adds pairs side by side, and shuffles do the same in registers. Rounding depends on the "
        "order: one running sum loses the low bits of each term, while a tree adds numbers of like size."),
    .gains = gains,
    .geometry = geometry,
    .reference = reference,
    .flops_per_term = 1,
};
