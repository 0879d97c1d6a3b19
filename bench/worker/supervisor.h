// The parent's end of a worker: starts one, holds it to deadlines, and replaces it when it dies.
//
// Only one worker lives at a time, so no idle thread of one library can slow another.
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "bench/worker/protocol.h"
#include "bench/worker/registry.h"

// Points in different lanes never share a worker. Each GPU has a lane; so has OpenMP, and so has OpenBLAS, which
// OpenMP's pinning would confine to one core. They run in this order.
typedef enum { LANE_FIRST_GPU = 0, LANE_OPENMP = MAX_GPUS, LANE_CPU_LIBRARY } Lane;

Lane lane_of(const Registry *registry, const Point *point);

typedef struct {
    pid_t worker; // or 0
    int channel;
    Lane lane;
    int signals; // a descriptor that Ctrl-C and its kin arrive on, so that they come only between rows
    sigset_t old_mask;
    int interrupted_by; // the signal, once one has come

    // These apply to the next worker that starts.
    const char *const *program; // a command line that runs one under another tool, or NULL
    int output, errors;         // for what a kernel prints; 0 sends it to our stderr, and keeps it out of our tables
} Supervisor;

typedef enum {
    ASKED_OK,
    ASKED_FAILED,  // the reply's error says why: the worker said so, or died
    ASKED_TIMEOUT, // likewise
    ASKED_STOP,    // the error is the sweep's: it was interrupted, or no worker can be started
} Asked;

bool supervisor_open(Supervisor *supervisor, Error *error);

// Sends a request to the lane's worker and waits for the reply. A launch may take `timeout` seconds.
Asked supervisor_ask(Supervisor *supervisor, Lane lane, const Request *request, double timeout, Reply *reply);

// Whether `descriptor` has something to read within the time, and no signal comes first.
bool supervisor_await(Supervisor *supervisor, int descriptor, double seconds);

// Ends the present worker, if there is one.
void supervisor_dismiss(Supervisor *supervisor);

void supervisor_close(Supervisor *supervisor);
