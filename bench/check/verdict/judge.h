// From the cases to one line. A function is judged first at home, which means at a square size that is a multiple of
// its block. Then it is judged at cases that depart from home in one way each.
#pragma once

#include "bench/check/verdict/verdict.h"

// Free the verdict whether or not this succeeds.
bool verdict_reach(EntryPoint *entry, const Filters *pinned, Verdict *verdict, Error *error);

// The seconds that a launch of this size would take, going by the largest case so far; or 0.
double verdict_forecast(const UserKernel *kernel, const Verdict *verdict, Shape shape);
