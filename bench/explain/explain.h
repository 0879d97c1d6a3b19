// Explains a user's file or a built-in variant on stdout, once for each block that is pinned.
#pragma once

#include "bench/explain/profiling.h"

typedef struct {
    CheckContext *context;
    const Filters *pinned; // --op, --type, --size and --block
    MainOptions main;

    // What it has done so far.
    FILE *rows; // of the table
    size_t count;
    bool met_wrong_kernel;
} Explainer;

bool explain_file(Explainer *explainer, const KernelFile *file, Error *error);

// It is explained in the first of its types that is pinned.
bool explain_variant(Explainer *explainer, const Registry *registry, size_t index, Error *error);
