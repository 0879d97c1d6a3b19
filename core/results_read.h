// Reads results files, as gemmlab wrote them or as a spreadsheet saved them again.
#pragma once

#include "core/row_set.h"

enum { RESULTS_FILE_LIMIT = 256 << 20 };

// Adds the rows of a file to `set`: all of them, or on failure none. A header with no rows is no failure.
bool results_read_file(const char *path, RowSet *set, Error *error);

// The same for bytes in memory. `name` is the file's name in messages.
bool results_read(const char *name, const char *bytes, size_t size, RowSet *set, Error *error);
