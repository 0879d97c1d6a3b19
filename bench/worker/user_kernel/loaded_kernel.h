// A user's function, loaded from its module and given the interface of a variant.
#pragma once

#include "bench/worker/protocol/invocation.h"
#include "core/variant.h"

typedef struct {
    const Invocation *invocation;
    Problem problem;
    void (*describe)(GemmlabSignature *signature);
    void (*call)(GemmlabCall *call);
    void *module;
    Simulator *simulator;       // if the module is linked to it
    GemmlabResult result;       // of the last call
    void **rows[GEMMLAB_SLOTS]; // for each slot that takes pointers to rows
    Code code;                  // whose job must have this struct as its `library`
} LoadedKernel;

// The module stays loaded until the process ends, with whatever it has set up.
bool loaded_kernel_open(LoadedKernel *loaded, const Invocation *invocation, Problem problem, Error *error);
void loaded_kernel_close(LoadedKernel *loaded);
