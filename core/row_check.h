// Whether the cells of a row make sense together. Whatever reads rows can rely on all that is checked here.
#pragma once

#include "core/row.h"

typedef struct {
    const char *column;    // NULL if the row is sound
    const char *complaint; // in English, for tr()
} RowFault;

RowFault row_check(const Row *row);
