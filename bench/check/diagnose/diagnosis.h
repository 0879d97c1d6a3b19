// What `check` prints above its verdict: how the function was called, what went wrong, and why.
#pragma once

#include "bench/check/verdict/verdict.h"

typedef struct {
    EntryPoint *entry;
    const Verdict *verdict;
    const Filters *pinned;
    Language language;
} Diagnosis;

// Prints a translated line on stdout.
__attribute__((format(printf, 2, 3))) void print_line(const Diagnosis *diag, const char *format, ...);

// The entry point, its arguments, its launch, and the cases tried.
void print_call(const Diagnosis *diag);

// The options that would give the same call without a search. The caller frees them.
char *call_options(const Diagnosis *diag);

// `--block 16x16 --grid ...` for the call. The caller frees them.
char *launch_options(const Call *call);

// The counterexample: its size and launch, what was seen, and a map of its output.
void print_symptom(const Diagnosis *diag);

// The likely cause and its fix. It may run the function again, to test an idea.
bool print_cause(const Diagnosis *diag, Error *error);

// The inputs, the right answer and the function's, at a small size.
bool print_values(const Diagnosis *diag, Error *error);

// "16x16", or "16x16x2" with a third side.
ShortText sides_text(const unsigned sides[AXES]);
