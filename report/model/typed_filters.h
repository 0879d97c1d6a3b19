// What was typed for a run, read back from its `sweep` column.
#pragma once

#include "core/filters.h"
#include "core/row.h"

// Filters that hold the row's list for this axis alone, or nothing if it has none. Free them with filters_free.
Filters typed_filter(const Row *row, Axis axis);
