// What is behind the handles of simulator.h.
#pragma once

#include <setjmp.h>

#include "sim/machine/warp.h"
#include "sim/ptx/fatbin.h"

struct SimModule {
    Simulator *simulator;
    Fatbin fatbin;
    bool is_read;
    Error error; // why it could not be
    PtxModule ptx;
    uint64_t *addresses; // for each symbol that is a function, or a global or constant variable
    Kernel **kernels;    // for each function, once it is linked
};

struct Simulator {
    SimDevice device;
    LIST(SimModule *) modules;
    uint64_t runs;
    jmp_buf *way_out; // of the run in progress
};

// Ends the run, whose report says why.
_Noreturn void simulator_abandon(Simulator *simulator);

void module_free(SimModule *module);

static inline void *pointer_to(uint64_t address) {
    return (void *)(uintptr_t)address;
} // NOLINT(performance-no-int-to-ptr)
