// Rows together with their strings. A machine's description repeats in every row, so each string is stored once.
#pragma once

#include "core/list.h"
#include "core/row.h"
#include "core/string_set.h"

// Start it as {0}.
typedef struct {
    LIST(Row) rows;
    StringSet strings;
} RowSet;

// Adds a copy of the row and of its strings.
void row_set_add(RowSet *set, const Row *row);

void row_set_free(RowSet *set);
