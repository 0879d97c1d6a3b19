// Nsight Compute's figures for points that have been timed already. A worker runs under `ncu`, and launches each once
// more.
#pragma once

#include "bench/worker/supervisor.h"
#include "core/row.h"

// They are those of a point's longest kernel, but for the bytes, which are of all. Start it as {0}.
typedef struct {
    double nanoseconds; // 0 if nothing was counted
    double occupancy_pct, dram_bytes, l1_hit_pct, l2_hit_pct;
    ShortText top_stall;
} Counters;

// Counts the points of some requests, which are all for one GPU. It fails, with the way to mend that, if `ncu` is
// absent or may not count, and also if it is interrupted.
bool counters_measure(Supervisor *supervisor, const Request *requests, size_t count, Counters *counters, Error *error);

// From the text of `ncu --csv`, in which each kernel lies in a range that COUNTED_RANGE names.
bool counters_read(const char *log, Counters *counters, size_t count, Error *error);

// The row points into the counters.
void counters_fill(const Counters *counters, Row *row);
