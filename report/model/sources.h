// The rows of the files and folders on a command line.
#pragma once

#include "core/row_set.h"

typedef struct {
    char *path;
    size_t first, count; // its rows
} ResultsFile;

// Start it as {0}.
typedef struct {
    RowSet set;
    LIST(ResultsFile) files; // the files that were read, in order
    Lines refusals;          // the message for each that was not
} Sources;

// A folder stands for the .csv and .tsv files directly in it, by name. A bad file is reported on stderr and passed
// over; this fails only if no file is good.
bool sources_read(Sources *sources, const char *const *paths, size_t count, Error *error);

// The paths of the files that a folder stands for; none if it is no folder.
Lines sources_in_folder(const char *folder);

void sources_free(Sources *sources);
