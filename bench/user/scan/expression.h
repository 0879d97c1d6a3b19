// Arithmetic as C does it, for grids, arguments and macros: `n/16` rounds down, and `ceil(n/16.0)` rounds up.
// There are no bitwise operators but the shifts, and integers do not overflow.
#pragma once

#include "bench/user/scan/tokens.h"

// An integer with a name, which may have a member, as `block.x` does. A list of them ends with a NULL name.
typedef struct {
    const char *name;
    double value;
} Variable;

// The words that an expression understands, besides its variables.
#define INTEGER_TYPES "int unsigned long short signed size_t uint int32_t uint32_t int64_t uint64_t"
#define REAL_TYPES "float double"
#define EXPRESSION_WORDS INTEGER_TYPES " " REAL_TYPES " static_cast sizeof std ceil ceilf floor floorf min max"

// The variable that stands for `sizeof` of any type but int, unsigned, float and double.
#define ELEMENT_SIZE "sizeof"

// Fails on bad syntax, an unknown name or a division by zero. `variables` may be NULL.
bool expression_value(const char *text, const Variable *variables, double *value);

// Whether it has one of `names`, which have spaces between them.
bool expression_mentions(const char *text, const char *names);
