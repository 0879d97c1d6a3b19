// A study is written into a hidden folder first, and moved into place whole. A list of what was moved, with
// checksums, lets the next study tell its own old files from the user's.
#pragma once

#include "core/error.h"

typedef struct {
    const char *destination;
    char *folder; // write the files here, and charts into its charts/
    int lock;     // keeps out a second gemmlab
} Staging;

// Close the staging folder whether or not this succeeds.
bool staging_open(Staging *staging, const char *destination, Error *error);

// Writes one file of the staging folder.
bool staging_write(const Staging *staging, const char *name, const char *text, Error *error);

bool staging_write_bytes(const Staging *staging, const char *name, const void *bytes, size_t size, Error *error);

void staging_remove(const Staging *staging, const char *name);

// Fails now if staging_publish would fail later on one of these names. The list ends with NULL.
bool staging_check_names(const char *destination, const char *const *names, Error *error);

// Replaces the study before. A file of that study that was since edited is kept under a new name. Fails, having
// changed nothing, if a file that gemmlab never wrote is in the way.
bool staging_publish(const Staging *staging, Error *error);

void staging_close(Staging *staging);
