// `gemmlab compare`: scores and rankings in the terminal, and every other file against the first.
#pragma once

#include "report/model/sources.h"
#include "report/model/view.h"

// Files are kept apart even if one machine wrote them, so that a run can be set against an earlier one.
// Unless `tolerance` is NAN, lists the points that are slower by more than that share and beyond their intervals, or
// that no longer give a right answer, and counts them in `regressions`.
bool compare_print(FILE *stream, const Sources *sources, const View *view, double tolerance, size_t *regressions,
                   Error *error);
