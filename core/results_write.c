#include "core/results_write.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/list.h"

typedef LIST(char) Line;

static void put(Line *line, const char *text) {
    for (; *text; text++) APPEND(line, *text);
}

static char *finish(Line *line, const char *ending) {
    put(line, ending);
    APPEND(line, '\0');
    return line->items;
}

static void put_text(Line *line, const char *text) {
    // Semicolons are quoted too, since some spreadsheets split on both.
    const bool quoted = strpbrk(text, ",;\"") != NULL;
    if (quoted) put(line, "\"");
    if (*text && strchr("=+-@'", *text)) put(line, "'");
    for (; *text; text++) {
        if (*text == '"') put(line, "\"");
        APPEND(line, (char)((unsigned char)*text < ' ' ? ' ' : *text));
    }
    if (quoted) put(line, "\"");
}

static void put_cell(Line *line, const Row *row, const Column *column) {
    if (column->type == COLUMN_TEXT) {
        put_text(line, row_text(row, column));
    } else if (column->type == COLUMN_WORD) {
        put(line, word_name(column->words, row_word(row, column)));
    } else if (isfinite(row_number(row, column))) {
        char *number = new_string(column->type == COLUMN_INTEGER ? "%.0f" : "%.6g", row_number(row, column));
        put(line, number);
        free(number);
    }
}

static Line cells(const Row *row, size_t count) {
    Line line = {0};
    for (size_t i = 0; i < count; i++) {
        if (i) put(&line, ",");
        put_cell(&line, row, &columns[i]);
    }
    return line;
}

static Line names(size_t count) {
    Line line = {0};
    for (size_t i = 0; i < count; i++) {
        if (i) put(&line, ",");
        put(&line, columns[i].name);
    }
    return line;
}

char *results_header(void) {
    Line line = names(column_count);
    return finish(&line, "\r\n");
}

char *results_line(const Row *row) {
    Line line = cells(row, column_count);
    return finish(&line, "\r\n");
}

// The columns that name a point are those before its status.
static size_t point_columns(void) {
    size_t count = 0;
    while (columns[count].offset != offsetof(Row, status)) count++;
    return count;
}

char *samples_header(void) {
    Line line = names(point_columns());
    return finish(&line, ",device,gpu_uuid,kind,run_id,sample,time_ms\r\n");
}

char *samples_line(const Row *row, size_t number, double ms) {
    Line line = cells(row, point_columns());
    char *rest = new_string(",%s,%s,%s,%s,%zu,%.6g\r\n", word_name(&device_words, row->device), row->gpu_uuid,
                            word_name(&kind_words, row->kind), row->run_id, number, ms);
    char *whole = finish(&line, rest);
    free(rest);
    return whole;
}

char *csv_line(const char *const *texts, size_t count) {
    Line line = {0};
    for (size_t i = 0; i < count; i++) {
        if (i) put(&line, ",");
        put_text(&line, texts[i]);
    }
    return finish(&line, "\r\n");
}
