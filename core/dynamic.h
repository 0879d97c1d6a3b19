// Libraries loaded at run time, so that the program starts on a machine that lacks them.
#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

// Looks up a function and stores it in the function pointer at `slot`, a conversion that ISO C has no cast for.
static inline bool load_function(void *library, const char *name, void *slot) {
    void *function = dlsym(library, name);
    memcpy(slot, &function, sizeof function);
    return function != NULL;
}
