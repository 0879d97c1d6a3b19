// Reads the whole lines of a file that another process is still writing. Unlike a pipe, a file never blocks either
// side.
#pragma once

#include <sys/types.h>

#include "core/error.h"
#include "core/list.h"

// Start it as {0}.
typedef struct {
    int descriptor; // 0 until it is open
    off_t offset;   // where the next line begins
    LIST(char) line;
} Tail;

// Makes a file with no name, for a child to write to.
bool tail_create(Tail *tail, Error *error);

// A file that cannot be opened has no lines.
Tail tail_open(const char *path);

// The next line without its ending, or NULL if there is no whole one yet. It lasts until the next call.
char *tail_line(Tail *tail);

void tail_close(Tail *tail);
