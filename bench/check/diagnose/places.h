// How elements, threads and sums are written.
#pragma once

#include "bench/check/diagnose/diagnosis.h"

// The element at an offset in a place: A[2][3], tile[8][0], or else in words.
String place_text(const Diagnosis *diag, Problem problem, const Place *place, int64_t offset);

// The place with its extent, as in "A is 17x17" or "it is declared as tile[8][16]".
String place_extent_text(const Diagnosis *diag, Problem problem, const Place *place);

// As in "thread (3, 0) of block (1, 0)".
String thread_text(const Diagnosis *diag, const Site *site);

// One term of a run, in terms of p, which starts at `first`: A[2][p]·B[p][3].
String factor_text(const Diagnosis *diag, Problem problem, const TermRun *run, int number, int64_t first);

// All of a run, as in "the sum of A[2][p]·B[p][3] for p = 0..15".
String run_text(const Diagnosis *diag, Problem problem, const TermRun *run);

// The value that p starts at in run_text.
int64_t run_first_p(Problem problem, const TermRun *run);

// Whether the run is what the output's element held before.
bool is_prior_value(const TermRun *run, size_t element);

// All that went into an element of the output.
String trace_text(const Diagnosis *diag, Problem problem, size_t element, const Trace *trace);
