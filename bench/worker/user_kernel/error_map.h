// What a wrong output looks like. The inputs must be those whose answer is exact.
#pragma once

#include "bench/verify/reference.h"
#include "bench/worker/protocol/invocation.h"

// `unchanged` says of each element whether every launch left it as it was. `adds` is set for a user kernel that adds to
// its output, and so leaves an element unchanged if its right value is 0.
void error_map_make(const Inputs *inputs, const void *got, const bool *unchanged, bool adds, ErrorMap *error_map);

// Looks for the mistakes that change every element in the same way.
ErrorPattern error_pattern_find(const Inputs *inputs, const SampledElements *sampled, const void *got);
