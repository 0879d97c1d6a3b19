// Splits CSV into records of UTF-8 cells, in any of the encodings that spreadsheets save.
#pragma once

#include "core/error.h"
#include "core/list.h"

enum { CSV_RECORD_LIMIT = 1 << 16 };

typedef struct {
    const char *at;
    size_t line; // counted from 1
} CsvPlace;

typedef struct {
    const char *name; // the file's name in messages
    char *recoded;    // the text of a UTF-16 file
    const char *end;
    CsvPlace start, next; // where the current record begins, and the one after it
    LIST(char) text;      // the record's cells, each ending with a NUL
    LIST(size_t) cells;   // where each begins in `text`
    bool ended;           // the record has a line ending
    bool open_quote;      // its last cell opens a quote that the line never closes
} Csv;

// `bytes` must outlast the Csv. Close it whether or not this succeeds.
bool csv_open(Csv *csv, const char *name, const char *bytes, size_t size, Error *error);

void csv_close(Csv *csv);

// Moves to the next record, or returns false if there is none.
bool csv_advance(Csv *csv);

// Whether the current record's first line holds `word` in any letter case.
bool csv_line_has(const Csv *csv, const char *word);

// Splits the current record, which can be done again with another delimiter. Cells lose their quotes and the spaces
// around them. A quoted cell runs on past a line ending only if `multiline` is set.
bool csv_split(Csv *csv, char delimiter, bool multiline, Error *error);

// A cell of the current record, or "" past its last.
const char *csv_cell(const Csv *csv, size_t index);
