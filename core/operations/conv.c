// An m×n image correlated with a k×k filter. k is odd, the image is zero outside, and the output is m×n too.
#include "core/operation.h"

static Geometry geometry(Shape s) {
    return (Geometry){{{s.m, s.n}, {s.filter, s.filter}, {s.m, s.n}}, s.filter * s.filter};
}

// out[i][j] = Σ image[i + a − k/2][j + b − k/2]·filter[a][b]
static void reference(Shape s, size_t i, size_t j, TermSink *sum) {
    const size_t k = s.filter;
    for (size_t a = 0; a < k; a++) {
        for (size_t b = 0; b < k; b++) {
            const size_t row = i + a - k / 2, column = j + b - k / 2; // before the first, these wrap past the last
            if (row < s.m && column < s.n) add_term(sum, row * s.n + column, a * k + b);
        }
    }
}

typedef struct {
    TermSink sink, *sum;
    size_t last; // element of the filter
} Flipper;

static void take_flipped(TermSink *sink, size_t pixel, size_t weight) {
    const Flipper *flipper = (const Flipper *)sink;
    add_term(flipper->sum, pixel, flipper->last - weight);
}

static void flipped(Shape s, size_t i, size_t j, TermSink *sum) {
    reference(s, i, j, &(Flipper){{take_flipped}, sum, s.filter * s.filter - 1}.sink);
}

// Each of these gives the place that stands in for `place - radius`, which may be outside 0 to length − 1.
typedef size_t Border(size_t place, size_t radius, size_t length);

static size_t nearest(size_t place, size_t radius, size_t length) {
    return place < radius ? 0 : place - radius < length ? place - radius : length - 1;
}

static size_t around(size_t place, size_t radius, size_t length) { return (place + radius * length - radius) % length; }

static void with_border(Border *border, Shape s, size_t i, size_t j, TermSink *sum) {
    const size_t k = s.filter;
    for (size_t a = 0; a < k; a++)
        for (size_t b = 0; b < k; b++)
            add_term(sum, border(i + a, k / 2, s.m) * s.n + border(j + b, k / 2, s.n), a * k + b);
}

static void clamped(Shape s, size_t i, size_t j, TermSink *sum) { with_border(nearest, s, i, j, sum); }
static void wrapped(Shape s, size_t i, size_t j, TermSink *sum) { with_border(around, s, i, j, sum); }

static const Mistake mistakes[] = {
    {flipped, TR("the filter is flipped: this is a true convolution, and conv is a correlation"),
     TR("Index the filter in the same direction as the image.")},
    {clamped, TR("the border is clamped: it repeats the edge's pixels, where conv has zeros outside the image"),
     TR("Leave out each term whose pixel is outside the image.")},
    {wrapped, TR("the border wraps around to the opposite edge, where conv has zeros outside the image"),
     TR("Leave out each term whose pixel is outside the image.")},
    {0},
};

static const Gain gains[] = {
    {"constant", TR("a warp gets each weight by one broadcast, and loads only pixels")},
    {"tiled", TR("a block loads its pixels and their halo once")},
    {"tuned", TR("a thread keeps the weights and several outputs in registers, and uses each pixel for all of them")},
    {0},
};

const Operation conv_operation = {
    .formula = "out = image ⋆ filter",
    .operands = {"image", "filter", "out"},
    .roles = {"image", "filter", "out"},
    .hints = {"image img in input src n", "filter mask kernel weights f m"},
    .function_hints = "conv filter blur stencil",
    .size_syntax = "N | MxN | MxNxK",
    .has_m = true,
    .usual_filter = 5,
    .types = F32_ALONE,
    .block_is_2d = true,
    .default_block = {32, 8},
    .score_size = {{1024}, 1},
    .sweep = {"128,256", "256:1024:x2", "2048", "8x8,32x32"},
    .lesson = TR(
        "Neighbouring outputs of a convolution use nearly the same pixels, and all use the same filter. Constant "
        "memory gives one weight to a whole warp at once, but filling it takes a copy, which a small image does not "
        "repay. A block can load its pixels and their halo once into shared memory, though a GPU's cache already does "
        "much of that."),
    .gains = gains,
    .geometry = geometry,
    .reference = reference,
    .flops_per_term = 2,
    .mistakes = mistakes,
};
