// The values that lie along an axis.
#pragma once

#include "report/charts/chart.h"

// Distinct numbers in ascending order. Start it as {0}, and free its `items`.
typedef LIST(double) Scale;

void scale_add(Scale *scale, double value);

// How many of its numbers are below `value`.
size_t scale_index(const Scale *scale, double value);

// Labels the x axis at each of the scale's numbers: flat, else slanted, else at every second or third one.
void chart_scale_tics(Chart *chart, const Scale *scale);

// Whether the numbers lie more evenly on a linear axis than on a logarithmic one, as 100, 200, 300 do.
bool scale_is_linear(const Scale *scale);
