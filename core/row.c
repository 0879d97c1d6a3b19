#include "core/row.h"

#include <math.h>
#include <string.h>

#include "core/list.h"

_Static_assert(sizeof(Op) == sizeof(int), "word cells are copied as ints");

const Column columns[] = {
#define TEXT(name) {#name, COLUMN_TEXT, offsetof(Row, name), NULL},
#define WORD(name, Enum, words) {#name, COLUMN_WORD, offsetof(Row, name), &(words)},
#define INTEGER(name) {#name, COLUMN_INTEGER, offsetof(Row, name), NULL},
#define REAL(name) {#name, COLUMN_REAL, offsetof(Row, name), NULL},
#include "core/columns.def"
};

const size_t column_count = COUNT(columns);

Row row_empty(void) {
    Row row = {0};
    for (const Column *column = columns; column < columns + column_count; column++) {
        if (column->type == COLUMN_TEXT) row_put_text(&row, column, "");
        if (column->type == COLUMN_INTEGER || column->type == COLUMN_REAL) row_put_number(&row, column, NAN);
    }
    return row;
}

static const void *cell(const Row *row, const Column *column) { return (const char *)row + column->offset; }

const char *row_text(const Row *row, const Column *column) { return *(const char *const *)cell(row, column); }
int row_word(const Row *row, const Column *column) { return *(const int *)cell(row, column); }
double row_number(const Row *row, const Column *column) { return *(const double *)cell(row, column); }

void row_put_text(Row *row, const Column *column, const char *text) {
    memcpy((char *)row + column->offset, &text, sizeof text);
}

void row_put_word(Row *row, const Column *column, int value) {
    memcpy((char *)row + column->offset, &value, sizeof value);
}

void row_put_number(Row *row, const Column *column, double value) {
    memcpy((char *)row + column->offset, &value, sizeof value);
}

static size_t integer_or_zero(double cell) { return isnan(cell) ? 0 : (size_t)cell; }

Problem row_problem(const Row *row) {
    const size_t k = integer_or_zero(row->k), filter = operation(row->op)->usual_filter ? k : 0;
    return (Problem){row->op, row->type, {integer_or_zero(row->m), integer_or_zero(row->n), k - filter, filter}};
}

char *row_key(const Row *row) {
    return new_string("%d %d %d %d %s %s %zu %d %d %s|%s", (int)row->kind, (int)row->device, (int)row->op,
                      (int)row->type, problem_size_text(row_problem(row)).text, row->block,
                      integer_or_zero(row->threads), (int)row->cache, (int)row->memory, row->variant, row->params);
}

char *row_key_in_run(const Row *row) {
    char *point = row_key(row), *key = new_string("%s %s", row->device == DEVICE_GPU ? row->gpu_uuid : "", point);
    free(point);
    return key;
}
