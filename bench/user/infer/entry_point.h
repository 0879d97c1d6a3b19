// Which of a file's functions is the one to try.
#pragma once

#include "bench/user/infer/infer.h"

typedef struct {
    UserKernel kernel; // its `function` is NULL until one is chosen
    InferredCall inferred;
    String others; // the names of the file's other candidates
} EntryPoint;

// `pinned` gives --op, --size and --block, and `type` is TYPE_NONE unless it was asked for. If this fails with the
// program's `messages` set, the file does not compile. Free the choice whether or not this succeeds.
bool entry_point_choose(Program *program, const Filters *pinned, Type type, EntryPoint *entry, Error *error);

void entry_point_free(EntryPoint *entry);
