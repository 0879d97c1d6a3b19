// From the cases to one line. A function is judged first where it is at home, at a square size that is a multiple of
// its block, and then at one departure from that at a time.
#pragma once

#include "bench/check/verdict/verdict.h"

// Free the verdict whether or not this succeeds.
bool verdict_reach(EntryPoint *entry, const Filters *pinned, Verdict *verdict, Error *error);

// The seconds that a launch of this size would take, going by the largest case so far; or 0.
double verdict_forecast(const UserKernel *kernel, const Verdict *verdict, Shape shape);
