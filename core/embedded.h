// Files compiled into the program by tools/embed.py, so that one binary is all that a machine needs.
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;  // its path from the root of the source tree
    const char *bytes; // followed by a NUL, which `size` does not count
    size_t size;
} Embedded;
