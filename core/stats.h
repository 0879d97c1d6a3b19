// The median of a set of timings, and how well it is known.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Fewer samples than this cannot give a 95% interval: even their whole range misses the median too often.
enum { INTERVAL_MIN_SAMPLES = 6 };

typedef struct {
    double median, min;
    double low, high; // the median's 95% confidence interval, or NAN
    size_t count;
} Summary;

// `count` must be at least 1. The interval is a pair of order statistics, so it assumes no distribution.
Summary summarise(const double *samples, size_t count);

// Whether both ends of the interval are within 1% of the median.
bool summary_is_steady(Summary summary);
