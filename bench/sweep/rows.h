// Turns a point, and what became of it, into a row.
#pragma once

#include "bench/sweep/inventory.h"
#include "bench/sweep/user_variants.h"
#include "core/ceiling.h"

typedef struct {
    const Registry *registry;
    const UserVariants *users;
    const Inventory *machine;
    Row common; // the cells that every row of the run shares
    Ceilings cpu, gpus[MAX_GPUS];
    StringSet strings;
} RowMaker;

// `sweep` is the run's options. `earlier` is a row of the run that is being resumed, or NULL for a new run.
void row_maker_start(RowMaker *maker, const Registry *registry, const UserVariants *users, const Inventory *machine,
                     const char *sweep, uint32_t seed, const Row *earlier);

// The row with its outcome still empty. Its strings belong to the maker.
Row row_of_point(RowMaker *maker, const Point *point);

Row row_of_outcome(RowMaker *maker, const Point *point, const Outcome *outcome);

// Takes note of a finished row, so that later ones can be held against it if it is a ceiling.
void row_maker_learn(RowMaker *maker, const Point *point, const Row *row);

// The point in words, as in "gemm f32 1024 naive 16x16".
String row_label(const Row *row);

void row_maker_free(RowMaker *maker);
