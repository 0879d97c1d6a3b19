// Runs jobs side by side, each in a process of its own, and passes on what they print in their order.
#pragma once

#include "core/error.h"

typedef struct {
    size_t count, at_once;
    size_t result_bytes;
    void *context;

    // In the job's process, with its result cleared. `turns` is a file that all jobs share, for them to lock.
    bool (*run)(void *context, size_t job, int turns, void *result, Error *error);

    // In ours, once the job's output has been printed.
    bool (*finish)(void *context, size_t job, const void *result, Error *error);
} Jobs;

// The first failure ends the rest. A job that dies of a signal passes that on to this process.
bool jobs_run(const Jobs *jobs, Error *error);
