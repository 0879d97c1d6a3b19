// A file that grows a whole line at a time, is never overwritten, and belongs to one run while it is open.
#pragma once

#include <sys/types.h>

#include "core/error.h"

// Start it as {0}.
typedef struct {
    char *path;
    int descriptor; // 0 until it is open
    off_t size;     // of its whole lines
    bool created;
} Journal;

// Creates the file, and its folder. Fails if it exists.
bool journal_create(Journal *journal, const char *path, Error *error);

// Creates results/HOST-TIMESTAMP.csv, or that with a number added if the name is taken.
bool journal_create_named(Journal *journal, const char *host, Error *error);

// Opens a file to go on with it, or creates it. Nothing in it changes until the first append.
bool journal_reopen(Journal *journal, const char *path, Error *error);

// Whether the file starts with `header`, or is only the beginning of it.
bool journal_starts_like(const Journal *journal, const char *header);

// Its whole lines, with a NUL after them. The caller frees them.
bool journal_read(const Journal *journal, char **text, Error *error);

// Fails if the disk has no room for `bytes` more.
bool journal_check_room(const Journal *journal, size_t bytes, Error *error);

// Adds whole lines in place of any torn one. When it returns they are on the disk; if it fails, none of them is.
bool journal_append(Journal *journal, const char *lines, Error *error);

// Removes the file if it was created and nothing was written to it.
void journal_close(Journal *journal);
