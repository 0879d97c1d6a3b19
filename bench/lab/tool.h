// Runs the programs that a lab asks things of: Slurm's, ClusterShell's and nvidia-smi.
#pragma once

#include "core/command_line.h"
#include "core/error.h"

// Asked many times a second, while a command runs, whether to abandon it. {0} never says so.
typedef struct {
    bool (*gives_up)(void *context);
    void *context;
} Watcher;

// Runs a command that should take only a moment, and adds the lines of its stdout to `output`. If it fails, the error
// is what it said. `settings` are as in Command. Ctrl-C does not reach it, so a job is never left half submitted.
bool tool_run(const CommandLine *command, const char *const *settings, Watcher watcher, Lines *output, Error *error);
