// Arithmetic as C does it, for grids, arguments and macros: `n/16` rounds down, and `ceil(n/16.0)` rounds up.
#pragma once

#include <stdbool.h>

typedef struct {
    char text[160];
} Formula;

// A whole number with a name, which may have a member, as `block.x` does. A list of them ends with a NULL name.
typedef struct {
    const char *name;
    double value;
} Variable;

// The variable that stands for `sizeof` of any type but the built-in ones.
#define ELEMENT_SIZE "sizeof"

// It is empty, and so has no value, if it does not fit.
__attribute__((format(printf, 1, 2))) Formula formula_of(const char *format, ...);

// Fails on bad syntax, an unknown name or a division by zero. `variables` may be NULL.
bool formula_value(const char *text, const Variable *variables, double *value);

bool formula_mentions(const char *text, const char *names);
