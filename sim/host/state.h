// What is behind the handles of simulator.h.
#pragma once

#include <setjmp.h>

#include "sim/host_log.h"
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

    HostLog *log; // or NULL
    const void *logged_object;
    bool is_locked;
};

// Ends the run, whose report says why.
_Noreturn void simulator_abandon(Simulator *simulator);

// The log's new call, or NULL if it takes none.
HostCall *log_add(Simulator *simulator, SimCallKind kind, const char *failure);

// While a log is kept, managed memory is locked from a launch until the host waits, so that a touch of it is seen.
void lock_managed_memory(Simulator *simulator, bool locks);

void module_free(SimModule *module);

// NOLINTNEXTLINE(performance-no-int-to-ptr)
static inline void *pointer_to(uint64_t address) { return (void *)(uintptr_t)address; }
