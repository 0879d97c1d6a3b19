// Right answers, one element at a time, in more precision than any kernel has. No kernel shares this code.
#pragma once

#include "bench/verify/inputs.h"

enum { MAX_SPOTS = 1024 };

// Elements spread over the output, with their right values.
typedef struct {
    size_t count;
    size_t index[MAX_SPOTS];
    long double value[MAX_SPOTS];
} Spots;

// The right value of the output's `index`-th element.
long double reference_at(const Inputs *inputs, size_t index);

void spots_choose(const Inputs *inputs, Spots *spots);
