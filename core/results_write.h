// Rows as RFC 4180 text. Each function returns one line with its CRLF, which the caller frees.
#pragma once

#include "core/row.h"

char *results_header(void);

// Control characters become spaces, so that a row is always one line. Text that starts with one of =+-@' gets an
// apostrophe before it, so that no spreadsheet takes it for a formula; the reader removes that.
char *results_line(const Row *row);

// Only the first `count` columns, with no line ending.
char *results_cells(const Row *row, size_t count);
