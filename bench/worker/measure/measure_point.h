// One point, from its inputs to its time. Three launches are checked: the first, the last one timed, and one on
// inputs whose answer is exact.
#pragma once

#include "bench/worker/measure/worker.h"

// What a point times.
typedef struct {
    const char *name;
    const Code *code;
    void *library;
    const Invocation *invocation; // of a user kernel, or NULL
} TimedCode;

// A wrong or skipped point is an outcome too. This fails if the device or the launch does.
bool measure_point(Worker *worker, const Point *point, Method method, TimedCode timed, Outcome *outcome, Error *error);
