// Times an action over and over, until its median is known well enough.
#pragma once

#include "bench/worker/measure/worker.h"

typedef struct {
    Worker *worker;
    Action action;
    Start start;
    double budget; // in seconds
    // If it has a `run`, it is done just before the last sample, so that the output of that launch can be checked.
    Action before_last;
} Sampling;

// Fills in the outcome's samples, time and telemetry. The action must have run once already, taking `first_ms`.
bool sample(const Sampling *sampling, double first_ms, Outcome *outcome, Error *error);

// Makes one launch's time the whole outcome.
void sample_single(Worker *worker, double ms, Outcome *outcome);

// Fills in the outcome's energy, where the device has a counter. The outcome must have its time.
bool sample_energy(Worker *worker, Action action, Outcome *outcome, Error *error);
