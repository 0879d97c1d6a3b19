// Two variants set against each other with the best block of each, where the blocks that they are shown with mislead.
#pragma once

#include "report/model/slice.h"

typedef struct {
    const SizeGroup *size; // at which their blocks were swept; NULL if the best blocks tell the same story
    const RowPoint *own, *rival;
} BestBlocks;

// `own` and `rival` name the tracks that are shown.
BestBlocks best_blocks_of(const Slice *slice, const RowPoint *own, const RowPoint *rival);
