// Problem sizes and thread blocks, and how they are spelled.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/error.h"

// A size as typed: N, MxN or MxNxK. Only an operation can say what it means.
typedef struct {
    size_t extents[3];
    int count;
} Size;

// A problem's dimensions. Those that its operation does not use are 0.
typedef struct {
    size_t m, n, k;
    size_t filter; // the width of a filter, which users call k too
} Shape;

static inline size_t shape_k(Shape shape) { return shape.k + shape.filter; }

// A thread block, or {0, 0} for a variant that chooses its own.
typedef struct {
    unsigned x, y;
} Block;

typedef struct {
    char text[64];
} ShortText;

// printf into a ShortText, for text that is known to fit.
__attribute__((format(printf, 1, 2))) ShortText short_text(const char *format, ...);

// Reads decimal digits and nothing else, up to `limit`.
bool parse_whole(const char *text, uint64_t limit, uint64_t *value);

// Reads up to three positive numbers with an x between them.
bool size_parse(const char *text, Size *size);

// Reads XxY, or X for Xx1.
bool block_parse(const char *text, Block *block);

ShortText size_text(Size size);

// 512 where every side in use is 512, and otherwise 100000x100. Users read operation_size_text.
ShortText shape_text(Shape shape);

// 16x16, or nothing for {0, 0}.
ShortText block_text(Block block);

static inline bool shape_equal(Shape a, Shape b) {
    return a.m == b.m && a.n == b.n && a.k == b.k && a.filter == b.filter;
}
static inline bool block_equal(Block a, Block b) { return a.x == b.x && a.y == b.y; }

static inline bool shape_is_square(Shape shape) {
    return (!shape.m || shape.m == shape.n) && (!shape.k || shape.k == shape.n);
}

// Whether `unit` divides every side.
static inline bool shape_is_multiple(Shape shape, size_t unit) {
    return shape.m % unit == 0 && shape.n % unit == 0 && shape.k % unit == 0;
}
