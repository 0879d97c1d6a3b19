#include "report/model/style.h"

#include <strings.h>

#include "core/hash.h"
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

// gnuplot's point types and dash types. Every terminal draws these alike.
enum {
    PLUS = 1,
    CROSS,
    STAR,
    SQUARE,
    FILLED_SQUARE,
    CIRCLE,
    FILLED_CIRCLE,
    UP,
    FILLED_UP,
    DOWN,
    FILLED_DOWN,
    DIAMOND,
    FILLED_DIAMOND,
    PENTAGON
};
enum { SOLID = 1, DASHED, DOTTED, DASH_DOT, DASH_DOT_DOT };

enum { OUR_CODE, YARDSTICK };

static const LadderStep ladder[] = {
#define FAMILY(id, name, device, knob, library, lesson, role, ...) {name, (role) == YARDSTICK, {__VA_ARGS__}},
#define OPENACC_FAMILY FAMILY
#include "core/families.def"
    {NULL},
};

const LadderStep *ladder_step_of(const char *variant) {
    const LadderStep *step = ladder;
    while (step->name && strcasecmp(step->name, variant) != 0) step++;
    return step;
}

// The lists' lengths have no common factor, so 99 numbers pass before a pair comes round again.
Style style_numbered(size_t number) {
    static const unsigned colours[] = {BLUE, RED, GREEN, ORANGE, PINK, BLACK, SKY, WINE, OLIVE};
    static const int markers[] = {FILLED_CIRCLE, FILLED_SQUARE, FILLED_UP, FILLED_DIAMOND, FILLED_DOWN, CROSS,
                                  CIRCLE,        SQUARE,        UP,        DIAMOND,        STAR};
    return (Style){colours[number % COUNT(colours)], markers[number % COUNT(markers)], SOLID};
}

Style style_of_variant(const char *name) {
    if (ladder_step_of(name)->name) return ladder_step_of(name)->style;
    const uint64_t hash = hash_text(name);
    Style style = style_numbered(hash);
    style.dash = hash % 2 ? DOTTED : DASH_DOT_DOT; // which no variant of ours has
    return style;
}
