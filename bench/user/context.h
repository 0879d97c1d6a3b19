// What trying a user's code needs of the machine: a GPU if there is one, and workers whose output is captured.
#pragma once

#include "bench/host/host.h"
#include "bench/worker/supervisor.h"

typedef enum { SIMULATE_NEVER, SIMULATE_WITHOUT_GPU, SIMULATE_BESIDE_GPU, SIMULATE_ALWAYS } SimulatorUse;

typedef struct {
    Supervisor *supervisor;
    Host host;
    int gpu; // the one to use, or -1 for none
    SimulatorUse simulator_use;
    double timeout; // of a launch, or 0 to derive it from the size
    int turns;      // a lock file that parallel jobs share; or 0

    bool has_hung; // a launch has run past its deadline twice
    bool surveyed;
    Survey survey; // it has no GPUs if `no_gpu` says why
    Error no_gpu;
    int discard, log; // a worker's stdout and stderr
} CheckContext;

// The supervisor's workers are the context's until it is closed, which may be done more than once.
CheckContext context_open(Supervisor *supervisor, int gpu, double timeout);

// Looks for the GPU, the first time. It gives 0 if there is none, and fails only if it is interrupted.
bool context_capability(CheckContext *context, int *capability, Error *error);

static inline bool context_interrupted(const CheckContext *context) {
    return supervisor_interrupted(context->supervisor);
}

// Ends the present worker, so that the next request gets a new one.
static inline void context_replace_worker(const CheckContext *context) { supervisor_dismiss(context->supervisor); }

// The seconds that a launch of so many operations may take.
double context_deadline(const CheckContext *context, bool on_gpu, double flops);

// A worker that fails is replaced, and the last thing that it printed is added to the reply's error. A failure that
// is not the code's fault, such as a GPU that cannot be started, gives REQUEST_ABORTED.
RequestStatus context_ask(CheckContext *context, const Request *request, Reply *reply);

// With `alone`, takes the jobs' lock exclusively, so that no other job runs meanwhile. Without, shares it again.
void context_take_turn(const CheckContext *context, bool alone);

void context_close(CheckContext *context);
