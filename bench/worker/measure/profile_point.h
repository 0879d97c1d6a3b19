// Runs a point in the simulator, and counts what each line costs. Its output is not checked.
#pragma once

#include "bench/worker/measure/measure_point.h"

// The worker's backend holds the operands: it is the simulator's, or the CPU's for a function that takes host pointers.
bool profile_point(Worker *worker, const Request *request, Simulator *simulator, TimedCode timed, Profiled *profiled,
                   Error *error);

// The same for a built-in variant, in its copy that is linked to the simulator.
bool profile_variant(Worker *worker, const Request *request, Profiled *profiled, Error *error);
