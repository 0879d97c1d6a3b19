// A user's file and the headers that lie beside it, as UTF-8 text and as tokens. A header is read if any directive
// names it. Whether it is included is the compiler's decision.
#pragma once

#include "bench/user/scan/tokens.h"
#include "core/error.h"

typedef struct {
    char *path, *real_path, *text;
    Tokens tokens;
    char *script; // the Python that `text` stands for, line by line; or NULL
} SourceFile;

// The text as its author wrote it.
static inline const char *source_file_as_written(const SourceFile *file) {
    return file->script ? file->script : file->text;
}

// The user's own file comes first. Start it as {0}.
typedef struct {
    SourceFile *items;
    size_t count, capacity;
    const Lines *folders; // where else its headers may be, as -I says; or NULL
} Source;

// Free the source whether or not this succeeds.
bool source_read(Source *source, const char *path, Error *error);

// Adds a file, and takes over its text.
void source_add(Source *source, const char *path, char *text);

// Takes over a text that stands for that of the user's own file.
void source_translate(Source *source, char *text);

// The name, with its quotes or angle brackets, of the header that a directive includes or mentions; or a token of no
// length.
Token directive_header(const Token *directive);

// The number of the file that a directive's header is, or 0 if it is not among the source's headers.
size_t source_find_header(const Source *source, const Token *directive);

// The file that a compiler means by a path, which it may have made absolute; or NULL.
const SourceFile *source_find_named(const Source *source, const char *path);

bool source_contains(const Source *source, const char *text);

void source_free(Source *source);
