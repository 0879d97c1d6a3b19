#include "core/row_set.h"

void row_set_add(RowSet *set, const Row *row) {
    Row copy = *row;
    for (const Column *column = columns; column < columns + column_count; column++)
        if (column->type == COLUMN_TEXT)
            row_put_text(&copy, column, string_set_add(&set->strings, row_text(row, column)));
    APPEND(&set->rows, copy);
}

void row_set_free(RowSet *set) {
    free(set->rows.items);
    string_set_free(&set->strings);
    *set = (RowSet){0};
}
