// The tables about one machine. The caller frees each.
#pragma once

#include "report/model/slice.h"
#include "report/output/table.h"

// Whether an overview has the speed-up over the baseline, or the rate in its place.
typedef enum { OVERVIEW_WITH_BASELINE, OVERVIEW_WITH_RATE } Overview;

// A row for each operation and type; or, if one slice is left out, for every other slice. A row is about one size, the
// fastest CPU point there, and one GPU kernel: the user's fastest, or else gemmlab's, or else a library's.
Table overview_table(const Slices *slices, const Slice *left_out, Overview overview);
const SizeGroup *overview_size(const Slice *slice, Overview overview);
const RowPoint *overview_kernel(const SizeGroup *group);

// A row for each size: the fastest on the CPU and on the GPU, and the speed-up between them. No rows without a GPU.
Table speedup_table(const Slice *slice);

// A row for each variant at one size.
Table ladder_table(const Slice *slice, const SizeGroup *group);

// A row for each point that has a time.
Table every_point_table(const Slices *slices, const View *view);
