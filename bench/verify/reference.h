// Right answers, one element at a time, in more precision than any kernel has. No kernel shares this code.
#pragma once

#include "bench/verify/inputs.h"

enum { MAX_SAMPLED = 1024 };

// Elements spread over the output, with their right values.
typedef struct {
    size_t count;
    size_t index[MAX_SAMPLED];
    long double value[MAX_SAMPLED];
} SampledElements;

// The right value of the output's `index`-th element.
long double reference_at(const Inputs *inputs, size_t index);

// What it would be by another reference.
long double reference_by(const Inputs *inputs, Reference *reference, size_t index);

// It fills in the whole answer too, if the inputs keep one.
void sample_elements(const Inputs *inputs, SampledElements *sampled);
