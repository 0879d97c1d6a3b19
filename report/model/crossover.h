// The sizes at which a GPU point, transfers included, beats a CPU point.
#pragma once

#include "report/model/slice.h"

typedef struct {
    size_t compared, wins;
    const SizeGroup *first, *last; // of those compared
    const SizeGroup *from;         // it wins here and at every larger size; or NULL
    const RowPoint *inexact;       // a GPU point among those compared that keeps fewer bits than its rival; or NULL
} Crossover;

typedef enum { RIVAL_BASELINE, RIVAL_BEST_CPU } Rival;

// `track` is the GPU's, or NULL for its fastest at each size.
Crossover crossover_of(const Slice *slice, const RowPoint *track, Rival rival);
