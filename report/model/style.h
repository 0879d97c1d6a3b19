// How each variant looks in every chart, and its place on the ladder from the textbook loop to the library.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    unsigned colour;  // 0xRRGGBB
    int marker, dash; // gnuplot's pointtype and dashtype
} Style;

typedef struct {
    const char *name; // in our spelling; NULL for a variant that is not one of ours
    bool library;     // a yardstick, and not a kernel to learn from
    Style style;
} LadderStep;

// Ignores letter case. Steps compare as pointers in the order of the ladder, with all unknown variants last.
const LadderStep *ladder_step_of(const char *variant);

// An unknown name gets a style from its own letters, and so keeps it from one report to the next.
Style style_of_variant(const char *name);

// For lines that are not variants: blocks, sizes and machines.
Style style_numbered(size_t number);
