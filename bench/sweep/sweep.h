// A sweep, from its settings to its last row. The parent process computes nothing: it plans, asks a worker for each
// point in turn, and writes the row.
#pragma once

#include "bench/sweep/forecast.h"
#include "bench/sweep/plan.h"
#include "bench/sweep/recorder.h"
#include "bench/sweep/rows.h"
#include "core/row_set.h"

typedef struct {
    const Settings *settings;
    Settings narrowed; // what `settings` points to in a sweep with user kernels
    Registry registry;
    UserVariants users;
    Supervisor supervisor;
    Inventory machine;
    RowMaker rows;
    Forecast forecast;
    Plan plan; // what is left to measure
    size_t done_before;
    size_t too_long; // the points that --max-time has skipped
    StringSet refusals_said;
} Sweep;

// Checks the settings, explores the machine, says what is missing from it, and plans the points that `earlier` does
// not have. `text` is the settings as a command line. Close the sweep whether or not this succeeds.
bool sweep_open(Sweep *sweep, const Settings *settings, const char *text, const RowSet *earlier, Error *error);

// Takes note of a finished row, for predictions and for ceilings.
void sweep_learn(Sweep *sweep, const Point *point, const Row *row);

// Lists the plan on stdout.
void sweep_print(Sweep *sweep, Language language);

bool sweep_measure(Sweep *sweep, Recorder *recorder, Error *error);

// Returns the signal that interrupted it, or 0.
int sweep_close(Sweep *sweep);
