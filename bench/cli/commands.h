// The commands. Each lives in a file of its own, and main.c lists them.
#pragma once

#include "bench/cli/options.h"

typedef struct {
    Syntax syntax;
    // On failure it leaves an error to be printed. Otherwise it may set `status`, which starts as EXIT_OK.
    bool (*execute)(const Arguments *arguments, ExitStatus *status, Error *error);
} CliCommand;

extern const CliCommand run_command, check_command, explain_command, report_command, compare_command, lab_command,
    list_command, info_command;
