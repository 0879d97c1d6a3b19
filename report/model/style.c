#include "report/model/style.h"

#include <strings.h>

#include "core/list.h"
#include "core/text.h"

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

enum { OUR_CODE, YARDSTICK };

static const LadderStep ladder[] = {
#define STEP(openacc, id, name, device, knob, library, lesson, role, ...)                                              \
    {name, (role) == YARDSTICK, openacc, lesson, {__VA_ARGS__}},
#define FAMILY(...) STEP(false, __VA_ARGS__)
#define OPENACC_FAMILY(...) STEP(true, __VA_ARGS__)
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

Style style_of_user_kernel(size_t number) {
    static const unsigned colours[] = {0xd7004b, 0x7b2fd0, 0x8c510a, 0x005f6b, 0xf050d0, 0x3d7a00, 0x1a2f8f};
    Style style = style_numbered(number);
    style.colour = colours[number % COUNT(colours)];
    style.bold = true;
    return style;
}
