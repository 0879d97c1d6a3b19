// The tables about one machine. The caller frees each.
#pragma once

#include "report/model/slice.h"
#include "report/output/table.h"

// A row for each operation and type, at the size that shows the most variants.
Table overview_table(const Slices *slices);

// A row for each size: CPU time, GPU time, and the speed-ups between them.
Table speedup_table(const Slice *slice);

// A row for each size, and a column of times for each variant; no rows if there is one size, or too many variants.
Table times_table(const Slice *slice);

// A row for each variant at one size.
Table ladder_table(const Slice *slice, const SizeGroup *c);

// A row for each point that has a time.
Table every_point_table(const Slices *slices, const View *view);
