// Rows on their way to the file, which gain there what explains their times: the simulator's figures at once, and with
// --counters, Nsight Compute's. Starting that takes seconds, so rows then wait and are counted some at a time.
#pragma once

#include "bench/sweep/sweep.h"

typedef struct {
    const Point *point;
    Row row;
    Outcome outcome;
} TimedPoint;

typedef struct {
    Sweep *sweep;
    Recorder *recorder;
    bool wants_counters; // until that proves impossible
    bool lacks_module;   // of the simulated variants, and has said so
    LIST(TimedPoint) waiting;
} Batch;

// The point is the plan's own.
bool batch_add(Batch *batch, const Point *point, const Row *row, const Outcome *outcome, Error *error);

// Writes the rows that wait. After an interruption they go without counters.
bool batch_close(Batch *batch, Error *error);
