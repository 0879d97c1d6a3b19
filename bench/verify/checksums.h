// Freivalds' check, which sees every element of a product for the cost of reading it.
//
// If out = left·right, then out·w = left·(right·w) for any vector w, and each side takes only matrix-vector products.
// With random weights w, a wrong element changes its row's checksum, and other wrong elements will not cancel it.
#pragma once

#include "bench/verify/inputs.h"

#define NO_ROW SIZE_MAX

// The first row of `got` whose checksum is off by more than errors of `tolerance` in each element would explain,
// or NO_ROW. A tolerance of 0 asks for the exact answer.
size_t checksums_first_bad_row(const Inputs *inputs, const void *got, double tolerance);

// The memory that the check allocates.
size_t checksums_bytes(Problem problem);
