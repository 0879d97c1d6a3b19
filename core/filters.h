// The FILTERS of the command line: a list of values for each axis of a sweep. An empty list was not given.
#pragma once

#include "core/list.h"
#include "core/shape.h"
#include "core/words.h"

typedef enum {
    AXIS_OP,
    AXIS_TYPE,
    AXIS_VARIANT,
    AXIS_SIZE,
    AXIS_BLOCK,
    AXIS_THREADS,
    AXIS_CACHE,
    AXIS_MEMORY,
    AXIS_COUNT
} Axis;

enum { FILTER_LIMIT = 10000, THREAD_LIMIT = 1024 };

typedef struct {
    Set ops, types, caches, memories;
    Lines variants; // in the order typed, which is the order in which they run
    LIST(Size) sizes;
    LIST(Block) blocks;
    LIST(int) threads;
    unsigned bare_block;     // the first block that was typed as X alone, or 0
    char *typed[AXIS_COUNT]; // each list as it was typed, or NULL
} Filters;

// The option's name, without its dashes.
const char *axis_name(Axis axis);

// Adds a comma-separated list to an axis.
bool filters_add(Filters *filters, Axis axis, const char *list, Error *error);

// The operations asked for: all if none is named, except that sizes without --op mean gemm.
Set filters_ops(const Filters *filters);

// Checks what only the whole set can show: that every size suits every operation.
bool filters_check(const Filters *filters, Error *error);

void filters_free(Filters *filters);
