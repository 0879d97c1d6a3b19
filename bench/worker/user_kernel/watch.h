// Runs a user's host code with a log of what it asks of the simulator.
#pragma once

#include "bench/worker/measure/worker.h"
#include "sim/host_run.h"

// Moves to the request's folder for good, and starts the log there. `code` is any function of the module.
bool watch_begin(const Request *request, Simulator *simulator, const void *code, Watched **watched, Error *error);

bool watch_main(Worker *worker, const Request *request, Error *error);
