// B (n×m) = Aᵀ, where A is m×n
#include "core/operation.h"

static Geometry geometry(Shape s) { return (Geometry){{{s.m, s.n}, {0, 1}, {s.n, s.m}}, 1}; }

// B[i][j] = A[j][i]
static void reference(Shape s, size_t i, size_t j, TermSink *sum) { add_term(sum, j * s.n + i, NO_FACTOR); }

static const Gain gains[] = {
    {"tiled", TR("a warp turns a tile in shared memory, and so writes a row of global memory")},
    {"padded", TR("the elements of a tile's column now lie in different banks")},
    {"tuned", TR("each thread has several loads in flight, and writes whole sectors")},
    {0},
};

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
    .lesson =
        TR("A transpose does no arithmetic, so only the pattern of its accesses matters. A warp that reads a row must "
           "write a column, which is not coalesced, though a narrow block eases that. A tile in shared memory lets it "
           "write rows too, but the tile's column lies in one bank, until each of its rows is padded by an element."),
    .gains = gains,
    .geometry = geometry,
    .reference = reference,
};
