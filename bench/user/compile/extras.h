// What --with adds to a compilation: further sources, objects and libraries, and arguments for the compiler.
#pragma once

#include <stdint.h>

#include "bench/user/scan/source.h"

// Start it as {0}.
typedef struct {
    Lines flags;          // for every run of the compiler
    Lines linked;         // files and libraries, in the order given, for those that build a module
    Lines folders;        // that -I names
    LIST(Source) sources; // among the files, each with its headers
    uint64_t fingerprint; // of all of these, and of what the files hold; 0 if there are none
} Extras;

// The extras must stay where they are until they are freed. Free them whether or not this succeeds.
bool extras_read(Extras *extras, const char *const *arguments, size_t count, Error *error);

bool extras_contain(const Extras *extras, const char *text);

// The names that the sources use, and so might need the user's file to define. A program's `main` is never run, so a
// source that has one is passed over.
void extras_write_names(FILE *out, const Extras *extras);

void extras_free(Extras *extras);
