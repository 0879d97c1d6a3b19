// How the `library` column says that OPENBLAS_CORETYPE keeps OpenBLAS from the CPU's widest instructions, as in
// "OpenBLAS 0.3.21 Haswell, held below AVX-512".
#pragma once

#include <string.h>

#include "core/text.h"

#define HELD_BELOW ", held below "

// What a run and a report say of it, given the instruction set.
#define HELD_BACK_WARNING                                                                                              \
    TR("OPENBLAS_CORETYPE keeps OpenBLAS from this CPU's %s, so openblas may be too slow for a yardstick: unset it.")

// The instruction set that the library was kept from, or NULL.
static inline const char *held_below(const char *library) {
    const char *mark = strstr(library, HELD_BELOW);
    return mark ? mark + strlen(HELD_BELOW) : NULL;
}
