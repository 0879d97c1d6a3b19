// Arithmetic on counts, for the variants in C. An OpenACC region may call these.
#pragma once

#include <stddef.h>

#ifdef _OPENACC
#pragma acc routine seq
#endif
static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

// How many pieces of `step` cover `count`.
#ifdef _OPENACC
#pragma acc routine seq
#endif
static inline size_t divide_up(size_t count, size_t step) { return (count + step - 1) / step; }
