// One row of a results file.
#pragma once

#include "core/operation.h"

enum { RESULTS_FORMAT = 1 };

// A row does not own its strings: see RowSet. Its fields are in the order of the columns.
typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding)
#define TEXT(name) const char *name;
#define WORD(name, Enum, words) Enum name;
#define INTEGER(name) double name;
#define REAL(name) double name;
#include "core/columns.def"
#undef TEXT
#undef WORD
#undef INTEGER
#undef REAL
} Row;

typedef enum { COLUMN_TEXT, COLUMN_WORD, COLUMN_INTEGER, COLUMN_REAL } ColumnType;

typedef struct {
    const char *name;
    ColumnType type;
    size_t offset;
    const Words *words; // for COLUMN_WORD
} Column;

extern const Column columns[];
extern const size_t column_count;

// A row with every cell empty.
Row row_empty(void);

// A cell by its column, which must be of the matching type.
const char *row_text(const Row *row, const Column *column);
int row_word(const Row *row, const Column *column);
double row_number(const Row *row, const Column *column);
void row_put_text(Row *row, const Column *column, const char *text);
void row_put_word(Row *row, const Column *column, int value);
void row_put_number(Row *row, const Column *column, double value);

Problem row_problem(const Row *row);

// What was measured, whichever machine measured it: rows with equal keys are the same point. The caller frees it.
char *row_key(const Row *row);

// The same, and on which GPU: a run has one row for each such key. The caller frees it.
char *row_key_in_run(const Row *row);
