// A worker process: it makes inputs, runs variants, verifies and times, one request at a time. It is a process of its
// own because a kernel's illegal address spoils CUDA for the whole process, and a hung kernel can only be killed.
#pragma once

#include "bench/verify/fixture.h"
#include "bench/worker/backend.h"
#include "bench/worker/registry.h"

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
    Fixture examined;     // a guest's, whose inputs are not those that get timed
    uint32_t fresh_seeds; // how many have been used
} Worker;

// Serves requests on descriptor CHILD_CHANNEL until the parent closes it.
ExitStatus worker_main(void);

// Tells the parent whose code is about to run, so that it can hold a variant's launches to --timeout.
void worker_signal(Worker *worker, Signal signal);

// Ends a point, so that it leaves no mark on the next.
void worker_rest(Worker *worker);

// The job for a point on the worker's device. Its operands are not set.
Job worker_job(const Worker *worker, const Point *point, void *library);

// What a point times.
typedef struct {
    const char *name;
    const Code *code;
    void *library;
} TimedCode;

// These leave their result in `outcome`. They fail if the device or the launch does.
bool measure_point(Worker *worker, const Point *point, Method method, TimedCode timed, Outcome *outcome, Error *error);
bool measure_probe(Worker *worker, const Point *point, Method method, Outcome *outcome, Error *error);

// Gives the outcome a reason and a note. Returns false, for a caller that has nothing more to do.
__attribute__((format(printf, 3, 4))) bool outcome_refuse(Outcome *outcome, Reason reason, const char *format, ...);
