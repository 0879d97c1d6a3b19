// Marks in the `library` column, which a worker writes and a report looks for.
#pragma once

#include <string.h>

#include "core/text.h"

// OPENBLAS_CORETYPE keeps OpenBLAS from the CPU's widest instructions: "OpenBLAS 0.3.21 Haswell, held below AVX-512".
#define HELD_BELOW ", held below "

// What a run and a report say of it, given the instruction set.
#define HELD_BACK_WARNING                                                                                              \
    TR("OPENBLAS_CORETYPE keeps OpenBLAS from this CPU's %s, so openblas may be too slow for a yardstick: unset it.")

// The instruction set that the library was kept from, or NULL.
static inline const char *held_below(const char *library) {
    const char *mark = strstr(library, HELD_BELOW);
    return mark ? mark + strlen(HELD_BELOW) : NULL;
}
