// Which of a file's functions is the one to try.
#pragma once

#include "bench/user/infer/infer.h"

typedef struct {
    Subject subject; // its `function` is NULL until one is chosen
    Settled settled;
    String others; // the names of the file's other candidates
} Choice;

// `pinned` gives --op, --size and --block, and `type` is TYPE_NONE unless it was asked for. If this fails with the
// program's `messages` set, the file does not compile. Free the choice whether or not this succeeds.
bool choose(Program *program, const Filters *pinned, Type type, Choice *choice, Error *error);

void choice_free(Choice *choice);
