// The short table that ends a run.
#pragma once

#include "core/row_set.h"

void closing_table_print(FILE *stream, Language language, const RowSet *run);
