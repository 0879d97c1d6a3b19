// Runs a file's own host code against the simulator, to see what it really does: in a scratch folder, with no input,
// with `system` doing nothing, and under a short deadline.
#pragma once

#include "bench/user/run.h"

struct HostRun {
    LIST(HostCall) calls;
    uint64_t operands[OPERAND_COUNT]; // the addresses that a function was given
    bool is_built;
    bool is_whole;  // it ran to its end, and no call is left out
    String trouble; // why `main` could not be built, or stopped early; or ""
    char *module;
};

// Neither fails unless it is interrupted. A `main` that launches nothing is not built.
bool host_run_main(Program *program, const char *arguments, HostRun *run, Error *error);
bool host_run_function(UserKernel *kernel, const Call *call, Shape shape, HostRun *run, Error *error);

// The line of the user's that made a call; its number is 0 if that is unknown.
SourceLine host_call_line(const HostRun *run, const Program *program, const HostCall *call);

// The last allocation before a call that holds an address, or NULL.
const HostCall *host_run_allocation(const HostRun *run, const HostCall *before, uint64_t address);

void host_run_free(HostRun *run);
