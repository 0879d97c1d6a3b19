// A user's file as one UTF-8 text, with the headers that lie beside it pasted in. `#line` directives keep every
// line's own file and number, for the compiler's messages and for ours.
#pragma once

#include <stddef.h>

#include "core/error.h"

// The caller frees the text.
bool source_read(const char *path, char **text, Error *error);

typedef struct {
    char file[256];
    size_t line;
} SourceLine;

// Where `at`, which points into `text`, came from.
SourceLine source_place(const char *text, const char *at);
