// OpenACC set against CUDA and cuBLAS: what directives cost beside a kernel, and a library call beside a direct one.
#pragma once

#include "report/model/slice.h"
#include "report/output/table.h"

// A row for each size at which `acc` or `acc-cublas` has something to be compared with. The caller frees it.
Table openacc_table(const Slice *slice);

// Adds a sentence for each of the two, about the largest such size, and one on what the time of `acc` holds.
void openacc_find(const Slice *slice, Lines *lines);
