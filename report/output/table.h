// A table of text, which the terminal and both kinds of document can show.
#pragma once

#include <stdbool.h>

#include "core/list.h"
#include "core/text.h"

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Align;

// Start it as {0}, add its columns, and then its cells row by row.
typedef struct {
    LIST(Align) columns;
    Lines cells; // the headings are row 0
} Table;

// These take a format and its arguments.
#define table_cell(table, ...) APPEND(&(table)->cells, new_string(__VA_ARGS__))
#define table_column(table, align, ...) (APPEND(&(table)->columns, align), table_cell(table, __VA_ARGS__))

// Adds columns under translated headings, which end with NULL. The macro takes them as arguments.
void table_columns(Table *table, Align align, Language language, const char *const *headings);
#define TABLE_COLUMNS(table, align, language, ...)                                                                     \
    table_columns(table, align, language, (const char *const[]){__VA_ARGS__, NULL})

void table_text(Table *table, const char *text);

// Counts the headings' row too.
size_t table_rows(const Table *table);

const char *table_at(const Table *table, size_t row, size_t column);

// A column with nothing under its heading is left out, so one table serves machines with a GPU and without.
bool table_shows(const Table *table, size_t column);

// Aligns the columns with spaces. A heading takes a second line after a "\n".
void table_print(const Table *table, FILE *stream);

// Prints the title unless it is "", the table and an empty line; or nothing if the table has no rows. Frees the table.
void table_print_titled(FILE *stream, const char *title, Table table);

void table_free(Table *table);
