// Runs Slurm's and ClusterShell's programs.
#pragma once

#include "core/command_line.h"
#include "core/error.h"
#include "report/wording.h"

// Runs a command that should take only a moment, and adds the lines of its stdout to `output`. If it fails, the error
// is what it said. `settings` are as in Command. Ctrl-C does not reach it, so a job is never left half submitted.
bool command_run(const CommandLine *command, const char *const *settings, Lines *output, Error *error);
