// What `check` prints above its verdict: how the function was called, what went wrong, and why.
#pragma once

#include "bench/check/verdict.h"

typedef struct {
    Choice *choice;
    const Verdict *verdict;
    const Filters *pinned;
    Language language;
} Telling;

// Prints a translated line on stdout.
__attribute__((format(printf, 2, 3))) void tell(const Telling *telling, const char *format, ...);

// The entry point, its arguments, its launch, and the cases tried.
void tell_call(const Telling *telling);

// The options that would settle the same call without a search. The caller frees them.
char *tell_options(const Telling *telling);

// `--block 16x16 --grid ...` for the call. The caller frees them.
char *tell_launch_options(const Call *call);

// The exhibit: its size and launch, what was seen, and a map of its output.
void tell_symptom(const Telling *telling);

// The likely cause and its fix. It may run the function again, to test an idea.
bool tell_cause(const Telling *telling, Error *error);

// The inputs, the right answer and the function's, at a small size.
bool tell_values(const Telling *telling, Error *error);

// "16x16", or "16x16x2" with a third side.
ShortText sides_text(const unsigned sides[AXES]);
