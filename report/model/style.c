#include "report/model/style.h"

#include <strings.h>

#include "core/list.h"

// Okabe and Ito's colours, and some of Paul Tol's: both sets were chosen for colour-blind readers.
enum {
    BLACK = 0x000000,
    GREY = 0x777777,
    ORANGE = 0xe69f00,
    SKY = 0x56b4e9,
    GREEN = 0x009e73,
    BLUE = 0x0072b2,
    RED = 0xd55e00,
    PINK = 0xcc79a7,
    INDIGO = 0x332288,
    WINE = 0x882255,
    OLIVE = 0x999933,
};

// Every terminal draws these alike. Each filled shape is the number after its open one.
enum { PLUS = 1, CROSS, STAR, SQUARE, CIRCLE = 6, UP = 8, DOWN = 10, DIAMOND = 12, PENTAGON = 14, FILLED = 1 };
enum { SOLID = 1, DASHED, DOTTED, DASH_DOT, DASH_DOT_DOT };

// No two share both marker and dash, so colour is never needed. CPU lines are dashed, with open markers.
static const Rung ladder[] = {
    {"serial", false, {GREY, CIRCLE, DASHED}},
    {"omp", false, {SKY, SQUARE, DASHED}},
    {"omp-blocked", false, {OLIVE, UP, DASHED}},
    {"omp-tuned", false, {WINE, DOWN, DASHED}},
    {"openblas", true, {INDIGO, DIAMOND, DASHED}},
    {"naive", false, {ORANGE, CIRCLE + FILLED, SOLID}},
    {"tiled", false, {GREEN, SQUARE + FILLED, SOLID}},
    {"constant", false, {PINK, DOWN + FILLED, SOLID}},
    {"register", false, {BLUE, UP + FILLED, SOLID}},
    {"tuned", false, {RED, DIAMOND + FILLED, SOLID}},
    {"split", false, {SKY, DOWN + FILLED, DASH_DOT}},
    {"tensor", false, {WINE, UP + FILLED, DASH_DOT}},
    {"cublas", true, {BLACK, CROSS, SOLID}},
    {"cublas-tf32", true, {INDIGO, STAR, DASH_DOT}},
    // OpenACC is another way to write a kernel, and no step from one to the next, so it stands beyond the ladder.
    {"acc", false, {OLIVE, PLUS, SOLID}},
    {"acc-cublas", true, {GREY, PENTAGON, DASH_DOT}},
    {NULL},
};

const Rung *rung_of(const char *variant) {
    const Rung *rung = ladder;
    while (rung->name && strcasecmp(rung->name, variant) != 0) rung++;
    return rung;
}

// The lists' lengths have no common factor, so 99 numbers pass before a pair comes round again.
Style style_numbered(size_t number) {
    static const unsigned colours[] = {BLUE, RED, GREEN, ORANGE, PINK, BLACK, SKY, WINE, OLIVE};
    static const int markers[] = {CIRCLE + FILLED, SQUARE + FILLED, UP + FILLED, DIAMOND + FILLED, DOWN + FILLED, CROSS,
                                  CIRCLE,          SQUARE,          UP,          DIAMOND,          STAR};
    return (Style){colours[number % COUNT(colours)], markers[number % COUNT(markers)], SOLID};
}

Style style_of_variant(const char *name) {
    if (rung_of(name)->name) return rung_of(name)->style;
    size_t hash = 0;
    for (; *name; name++) hash = (hash * 31 + (unsigned char)*name) % 1000003;
    Style style = style_numbered(hash);
    style.dash = hash % 2 ? DOTTED : DASH_DOT_DOT; // which no variant of ours has
    return style;
}
