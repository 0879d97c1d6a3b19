// The values that lie along an axis.
#pragma once

#include "report/charts/chart.h"

// Distinct numbers in ascending order. Start it as {0}, and free its `items`.
typedef LIST(double) Scale;

void scale_add(Scale *scale, double value);

// How many of its numbers are below `value`.
size_t scale_index(const Scale *scale, double value);

// Labels a logarithmic x axis at the scale's numbers, leaving out any that would touch the one before.
void chart_scale_tics(Chart *chart, const Scale *scale);
