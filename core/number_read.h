// Numbers as spreadsheets write them in any locale: 1234.5, 1234,5, 1 234,5, 1,234.5, 1.234,5 or 1,2345E+03.
#pragma once

#include "core/words.h"

typedef enum { MARK_POINT, MARK_COMMA } DecimalMark;

typedef enum { NUMBER_OK, NUMBER_INVALID, NUMBER_AMBIGUOUS } NumberResult;

// The decimal mark that `text` proves its file to use, as a set of one or none: 0,5 proves a comma, but 1,234 doesn't.
Set number_marks(const char *text);

// Reads a number that is at least 0. `marks` are those proved so far, and settle what 1,234 means.
NumberResult number_read(const char *text, Set marks, bool integer, double *value);
