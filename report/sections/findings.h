// What the rows say, put into sentences.
#pragma once

#include "report/model/cliff.h"
#include "report/model/crossover.h"

// All that the appendix says of a slice. The caller frees the lines.
Lines findings_of(const Slice *slice);

// The study picks from these. Each adds a sentence, if there is something to say.
void find_crossover(const Slice *slice, const RowPoint *track, Rival rival, Lines *lines);
void find_best_block(const Slice *slice, const SizeGroup *group, const PointList *blocks, Lines *lines);
void find_scaling(const Slice *slice, const SizeGroup *group, const PointList *counts, Lines *lines);
void find_bound(const Slice *slice, const SizeGroup *group, const RowPoint *point, Lines *lines);
void find_cliff(const Slice *slice, Cliff cliff, Lines *lines);
void find_trades(const Slice *slice, Lines *lines);

// The fastest, the next and the slowest of some points that have times.
typedef struct {
    const RowPoint *best, *second, *worst;
} Spread;

Spread spread_of(const PointList *points);
