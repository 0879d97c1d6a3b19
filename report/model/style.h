// How each variant looks in every chart, and its place on the ladder from the textbook loop to the library.
#pragma once

#include <stdbool.h>
#include <stddef.h>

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

typedef struct {
    unsigned colour;  // 0xRRGGBB
    int marker, dash; // gnuplot's pointtype and dashtype
    bool bold;
} Style;

typedef struct {
    const char *name; // in our spelling; NULL for a variant that is not one of ours
    bool library;     // a yardstick, and not a kernel to learn from
    bool openacc;     // another way to write a kernel, and not a further step
    const char *lesson;
    Style style;
} LadderStep;

// Ignores letter case. Steps compare as pointers in the order of the ladder, with all unknown variants last.
const LadderStep *ladder_step_of(const char *variant);

// A bold line, in a colour that no variant of ours has.
Style style_of_user_kernel(size_t number);

// For lines that are not variants: blocks, sizes and machines.
Style style_numbered(size_t number);
