#include "report/output/table.h"

#include <string.h>

#include "report/model/wording.h"

void table_columns(Table *table, Align align, Language language, const char *const *headings) {
    for (; *headings; headings++) table_column(table, align, "%s", tr(language, *headings));
}

void table_text(Table *table, const char *text) { table_cell(table, "%s", text); }

size_t table_rows(const Table *table) { return table->columns.count ? table->cells.count / table->columns.count : 0; }

const char *table_at(const Table *table, size_t row, size_t column) {
    return table->cells.items[row * table->columns.count + column];
}

bool table_shows(const Table *table, size_t column) {
    for (size_t row = 1; row < table_rows(table); row++)
        if (*table_at(table, row, column)) return true;
    return false;
}

// The terminal shows the headings on lines 0 and 1, and row r on line r + 1.
static const char *text_on_line(const Table *table, size_t line, size_t column) {
    if (line > 1) return table_at(table, line - 1, column);
    const char *heading = table_at(table, 0, column), *second = strchr(heading, '\n');
    if (line == 0) return second ? heading : "";
    return second ? second + 1 : heading;
}

static void print_line(const Table *table, const size_t *widths, size_t line, FILE *stream) {
    size_t spaces = 0; // held back until text follows, so that no line ends with them
    bool empty = true;
    for (size_t column = 0; column < table->columns.count; column++) {
        if (!widths[column]) continue;
        const char *text = text_on_line(table, line, column);
        const size_t slack = widths[column] - text_width(text);
        const size_t before = table->columns.items[column] == ALIGN_RIGHT ? slack : 0;
        spaces += before;
        if (*text) {
            fprintf(stream, "%*s%.*s", (int)spaces, "", (int)strcspn(text, "\n"), text);
            spaces = 0;
            empty = false;
        }
        spaces += slack - before + 2;
    }
    if (!empty) fputc('\n', stream);
}

void table_print(const Table *table, FILE *stream) {
    size_t *widths = allocate(table->columns.count, sizeof *widths);
    for (size_t column = 0; column < table->columns.count; column++) {
        const size_t lines = table_shows(table, column) ? table_rows(table) + 1 : 0;
        for (size_t line = 0; line < lines; line++)
            widths[column] = wider(widths[column], text_on_line(table, line, column));
    }
    for (size_t line = 0; line <= table_rows(table); line++) print_line(table, widths, line, stream);
    free(widths);
}

void table_print_titled(FILE *stream, const char *title, Table table) {
    if (table_rows(&table) > 1) {
        if (*title) fprintf(stream, "%s\n", title);
        table_print(&table, stream);
        fputc('\n', stream);
    }
    table_free(&table);
}

void table_free(Table *table) {
    lines_free(&table->cells);
    free(table->columns.items);
    *table = (Table){0};
}
