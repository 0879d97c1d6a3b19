// Has a worker call a user kernel.
#pragma once

#include "bench/user/user_kernel.h"

// A request for the call at this size, on GPU number `gpu` if it runs on one. A tied --define means compiling anew.
bool kernel_request(UserKernel *kernel, const Call *call, Shape shape, int gpu, Request *request, Error *error);

typedef enum { RUN_RETURNED, RUN_BAD_ADDRESS, RUN_CRASHED, RUN_TIMED_OUT, RUN_TOO_LARGE } RunEnd;

typedef struct {
    RunEnd ending;
    char message[NOTE_SIZE]; // unless it returned
    Observation seen;        // if it did; otherwise only the launch's shape
    bool sums_in_place;      // it is a reduction that overwrites its input, as courses teach. That is no fault.
} RunResult;

// A kernel that faults or hangs gives a result too. This fails only if the search cannot go on.
bool kernel_examine(UserKernel *kernel, const Call *call, Shape shape, CheckLevel level, RunResult *run, Error *error);

// The same, with a request that gives the level and anything else that is wanted. It is filled in.
bool kernel_examine_as(UserKernel *kernel, const Call *call, Shape shape, Request *request, RunResult *run,
                       Error *error);

static inline bool run_spoils_input(const RunResult *run) { return run->seen.inputs_modified && !run->sums_in_place; }

// Whether it gave the right answer in a zeroed output, and did no harm.
bool run_passes(const RunResult *run);
