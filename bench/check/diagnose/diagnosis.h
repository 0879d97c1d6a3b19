// What `check` prints above its verdict: how the function was called, what went wrong, and why.
#pragma once

#include "bench/check/verdict/verdict.h"

typedef struct {
    EntryPoint *entry;
    const Verdict *verdict;
    const Filters *pinned;
    Language language;
    String *first_cause; // "" until one is printed
} Diagnosis;

// Prints a translated line on stdout.
__attribute__((format(printf, 2, 3))) void print_line(const Diagnosis *diag, const char *format, ...);

// Prints "Cause: ", the translated text, and the place. A line of 0 stands for the function's own.
__attribute__((format(printf, 3, 4))) void tell_cause(const Diagnosis *diag, SourceLine place, const char *format, ...);

// As in "mine.cu:7".
String cite(const Diagnosis *diag, SourceLine place);

// As in "line 7", if it is in the same file as a cause that is cited in full.
String cite_beside(const Diagnosis *diag, SourceLine place, SourceLine cause);

static inline ShortText size_words(const Diagnosis *diag, Shape shape) {
    return operation_size_text(diag->entry->kernel.op, shape);
}

// The entry point, its arguments, its launch, and the cases tried.
void print_call(const Diagnosis *diag);

// The options that would give the same call without a search. The caller frees them.
char *call_options(const Diagnosis *diag);

// `--block 16x16 --grid ...` for the call. The caller frees them.
char *launch_options(const Call *call);

// A failing case: its size and launch, what was seen, and for the first of them a map of its output.
void print_symptom(const Diagnosis *diag, const Case *one, bool is_first);

// Each distinct fault with its cause, the most serious first. It may run the function again, to test an idea.
bool print_faults(const Diagnosis *diag, Error *error);

// The inputs, the right answer and the function's, at a small size.
bool print_values(const Diagnosis *diag, Error *error);

// What was found in a Numba script and is no fault.
void print_script_notes(const Diagnosis *diag);

// Says so if a script's launch passes matrices whose shapes agree on no size.
void print_mismatched_arrays(const Diagnosis *diag);
