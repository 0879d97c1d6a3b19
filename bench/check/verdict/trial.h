// Runs one case, and says what was wrong with it.
#pragma once

#include "bench/check/verdict/cases.h"

// With a GPU, a small case runs in the simulator too, and has the faults of both. A case that is too large or too slow
// is left untried, unless it is decisive.
bool case_try(EntryPoint *entry, Case *one, Error *error);

// Whether its only fault is that it needs a zeroed output.
bool case_needs_zeros(const Case *one);

// Whether it is wrong even with a zeroed output.
static inline bool case_fails(const Case *one) { return one->faults && !case_needs_zeros(one); }

// One launch into a zeroed output, to test an idea.
bool call_passes(UserKernel *kernel, const Call *call, Shape shape, bool *passes, Error *error);
