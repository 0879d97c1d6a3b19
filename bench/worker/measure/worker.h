// A worker's state, which lasts from one request to the next.
#pragma once

#include "bench/verify/fixture.h"
#include "bench/worker/device/backend.h"
#include "bench/worker/protocol/registry.h"

typedef struct {
    const Library *library;
    void *handle;
    ShortText description;
} OpenLibrary;

typedef struct {
    int channel;
    Signal last_signal;
    double last_signal_time;

    Registry registry;
    ThreadTeam team;
    Backend *backend; // a worker serves one device
    LIST(OpenLibrary) libraries;
    Fixture fixture;
    Fixture examined; // a user kernel's, whose inputs are not those that get timed
} Worker;

// Tells the parent whose code is about to run, so that it can hold a variant's launches to --timeout.
void worker_signal(Worker *worker, Signal signal);

// Ends a point, so that it leaves no mark on the next.
void worker_rest(Worker *worker);

// The job for a point on the worker's device. Its operands are not set.
Job worker_job(const Worker *worker, const Point *point, void *library);

// Gives the outcome a reason and a note. Returns false, for a caller that has nothing more to do.
__attribute__((format(printf, 3, 4))) bool outcome_refuse(Outcome *outcome, Reason reason, const char *format, ...);
