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
} Guest;

// Answers any request whose invocation names a module. The point's device is open, unless it only asks to describe.
bool guest_serve(Worker *worker, const Request *request, Reply *reply);

// Runs the guest on inputs whose answer is exact, and says how it behaved.
bool guest_examine(Worker *worker, Guest *guest, const Request *request, Observation *observation, Error *error);
