// The parent's end of a worker: starts one, holds it to deadlines, and replaces it when it dies.
//
// Only one worker lives at a time, so no idle thread of one library can slow another.
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "bench/worker/protocol/protocol.h"
#include "bench/worker/protocol/registry.h"

// Points of different kinds never share a worker. Each GPU is a kind; so is OpenMP, and so is OpenBLAS, which
// OpenMP's pinning would confine to one core. They run in this order.
typedef enum { WORKER_FIRST_GPU = 0, WORKER_OPENMP = MAX_GPUS, WORKER_CPU_LIBRARY } WorkerKind;

WorkerKind worker_kind_of(const Registry *registry, const Point *point);

typedef struct {
    pid_t worker; // or 0
    int channel;
    WorkerKind kind;
    int signals; // a descriptor that Ctrl-C and its kin arrive on, so that they come only between rows
    sigset_t old_mask;
    int interrupted_by; // the signal, once one has come

    // These apply to the next worker that starts.
    const char *const *launcher; // a command that starts it, such as a profiler's; or NULL
    int output, errors;          // for what a kernel prints; 0 sends it to our stderr, and keeps it out of our tables
} Supervisor;

typedef enum {
    REQUEST_OK,
    REQUEST_FAILED,    // the reply's error says why: the worker said so, or died
    REQUEST_TIMED_OUT, // likewise
    REQUEST_ABORTED,   // the error is the sweep's: it was interrupted, or no worker can be started
} RequestStatus;

bool supervisor_open(Supervisor *supervisor, Error *error);

// Sends a request to a worker of that kind and waits for the reply. A launch may take `timeout` seconds.
RequestStatus supervisor_ask(Supervisor *supervisor, WorkerKind kind, const Request *request, double timeout,
                             Reply *reply);

// Whether `descriptor` has something to read within the time, and no signal comes first.
bool supervisor_await(Supervisor *supervisor, int descriptor, double seconds);

// Whether Ctrl-C or its like has come.
bool supervisor_interrupted(Supervisor *supervisor);

// Ends the present worker, if there is one.
void supervisor_dismiss(Supervisor *supervisor);

void supervisor_close(Supervisor *supervisor);
