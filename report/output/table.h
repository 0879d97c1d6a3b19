// A table of text, which the terminal and both kinds of document can show.
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "core/list.h"

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Align;

// Start it as {0}, add its columns, and then its cells row by row.
typedef struct {
    LIST(Align) columns;
    Lines cells; // the headings are row 0
} Table;

__attribute__((format(printf, 3, 4))) void table_column(Table *table, Align align, const char *format, ...);
__attribute__((format(printf, 2, 3))) void table_cell(Table *table, const char *format, ...);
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
