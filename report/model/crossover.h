// The sizes at which the fastest GPU point, transfers included, beats a CPU point.
#pragma once

#include "report/model/slice.h"

typedef struct {
    size_t compared, wins, ties;
    const SizeGroup *first, *last; // of those compared
    const SizeGroup *from;         // it wins here and at every larger size; or NULL
    const RowPoint *inexact;       // a GPU point among those compared that keeps fewer bits than its rival; or NULL
} Crossover;

// The rival is a variant, or NULL for the fastest on the CPU at each size.
Crossover crossover_of(const Slice *slice, const char *rival);
