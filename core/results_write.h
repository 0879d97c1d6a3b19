// Rows as RFC 4180 text. Each function returns one line with its CRLF, which the caller frees.
#pragma once

#include "core/row.h"

char *results_header(void);

// Control characters become spaces, so that a row is always one line. Text that starts with one of =+-@' gets an
// apostrophe before it, so that no spreadsheet takes it for a formula; the reader removes that.
char *results_line(const Row *row);

// A file of raw samples has a line for each: the cells that name its point and run, its number, and its time.
char *samples_header(void);
char *samples_line(const Row *row, size_t number, double ms);

// A line of any other table, whose cells are all text.
char *csv_line(const char *const *texts, size_t count);
