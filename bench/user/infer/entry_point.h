// Which of a file's functions compute the operation.
#pragma once

#include "bench/user/infer/infer.h"

typedef struct {
    UserKernel kernel; // its `function` is NULL until one is chosen
    InferredCall inferred;
    String others; // the names of the file's other candidates

    // Only from entry_points_find: why it cannot be judged, if that has a status; and the compiler's messages, or NULL.
    Error trouble;
    char *messages;
} EntryPoint;

typedef LIST(EntryPoint) EntryPoints;

// `pinned` gives --op, --size and --block, and `type` is TYPE_NONE unless it was asked for. If this fails with the
// program's `messages` set, the file does not compile. Free the choice whether or not this succeeds.
bool entry_point_choose(Program *program, const Filters *pinned, Type type, EntryPoint *entry, Error *error);

// The same, but it gives every function that attempts the operation, in the file's order. Free each, and `items`.
bool entry_points_find(Program *program, const Filters *pinned, Type type, EntryPoints *entries, Error *error);

void entry_point_free(EntryPoint *entry);
