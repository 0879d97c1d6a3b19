// What a file's host code was seen to ask of the GPU.
#pragma once

#include "core/list.h"
#include "core/operation.h"
#include "core/string_value.h"
#include "sim/host_log.h"

typedef struct {
    LIST(HostCall) calls;
    uint64_t operands[OPERAND_COUNT]; // the addresses that a function was given
    bool is_built, wants_input;
    bool is_complete; // it ran to its end, and no call is left out
    String trouble;   // why `main` could not be built, or stopped early; or ""
    char *module;     // or NULL for a script, whose calls have their line as their first frame
} HostRun;

static inline void host_run_free(HostRun *run) {
    free(run->calls.items);
    free(run->module);
}
