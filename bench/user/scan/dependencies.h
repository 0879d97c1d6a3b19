// The part of a file that one function needs.
#pragma once

#include "bench/user/scan/outline.h"

typedef struct {
    LIST(const Item *) items; // the function itself and all that it needs, in the file's order
    StringSet names;          // all that it mentions, through macros too
    Spans spans;              // its code, and the bodies of its macros
} Dependencies;

// `also` is a text with further names that it needs, or "".
Dependencies dependencies_of(const Outline *outline, const Item *function, const char *also);

bool dependencies_include(const Dependencies *needs, const Item *item);

void dependencies_free(Dependencies *needs);
