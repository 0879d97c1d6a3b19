// A user's function, loaded from its module and dressed as one more variant.
#pragma once

#include "bench/worker/worker.h"

typedef struct {
    const Invocation *invocation;
    Problem problem;
    void (*call)(GemmlabCall *call);
    GemmlabResult result;       // of the last call
    void **rows[OPERAND_COUNT]; // for a function that takes pointers to rows
    Code code;                  // whose job must have this guest as its `library`
} LoadedKernel;

// Answers any request whose invocation names a module. The point's device is open, unless it only asks to describe.
bool serve_user_kernel(Worker *worker, const Request *request, Reply *reply);

// Runs the guest on inputs whose answer is exact, and says how it behaved.
bool examine_kernel(Worker *worker, LoadedKernel *loaded, const Request *request, Observation *observation,
                    Error *error);
