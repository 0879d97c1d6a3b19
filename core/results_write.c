#include "core/results_write.h"

#include <math.h>
#include <string.h>

#include "core/list.h"

static void put_text(FILE *out, const char *text) {
    // Semicolons are quoted too, since some spreadsheets split on both.
    const bool quoted = strpbrk(text, ",;\"") != NULL;
    if (quoted) fputc('"', out);
    if (*text && strchr("=+-@'", *text)) fputc('\'', out);
    for (; *text; text++) {
        if (*text == '"') fputc('"', out);
        fputc((unsigned char)*text < ' ' ? ' ' : *text, out);
    }
    if (quoted) fputc('"', out);
}

static void put_cell(FILE *out, const Row *row, const Column *column) {
    if (column->type == COLUMN_TEXT)
        put_text(out, row_text(row, column));
    else if (column->type == COLUMN_WORD)
        fputs(word_name(column->words, row_word(row, column)), out);
    else if (isfinite(row_number(row, column)))
        fprintf(out, column->type == COLUMN_INTEGER ? "%.0f" : "%.6g", row_number(row, column));
}

// The first `count` cells of a row, or with NULL the columns' names; and then `ending`.
static char *line_of(const Row *row, size_t count, const char *ending) {
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s%s", i ? "," : "", row ? "" : columns[i].name);
        if (row) put_cell(out, row, &columns[i]);
    }
    fprintf(out, "%s\r\n", ending);
    return text_close(&buffer);
}

char *results_header(void) { return line_of(NULL, column_count, ""); }

char *results_line(const Row *row) { return line_of(row, column_count, ""); }

// The columns that name a point are those before its status.
static size_t point_columns(void) {
    size_t count = 0;
    while (columns[count].offset != offsetof(Row, status)) count++;
    return count;
}

char *samples_header(void) { return line_of(NULL, point_columns(), ",device,gpu_uuid,kind,run_id,sample,time_ms"); }

char *samples_line(const Row *row, size_t number, double ms) {
    const String rest = stringf(",%s,%s,%s,%s,%zu,%.6g", word_name(&device_words, row->device), row->gpu_uuid,
                                word_name(&kind_words, row->kind), row->run_id, number, ms);
    return line_of(row, point_columns(), rest.text);
}

char *csv_line(const char *const *texts, size_t count) {
    TextBuffer buffer;
    FILE *out = text_open(&buffer);
    for (size_t i = 0; i < count; i++) {
        if (i) fputc(',', out);
        put_text(out, texts[i]);
    }
    fputs("\r\n", out);
    return text_close(&buffer);
}
