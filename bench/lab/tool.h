// The command lines of Slurm's and ClusterShell's programs: building, showing and running them.
#pragma once

#include "core/error.h"
#include "report/wording.h"

// Words, with a NULL after the last. Start it as {0}, and free it with lines_free.
typedef Lines CommandLine;

// Adds one word, whatever it holds.
__attribute__((format(printf, 2, 3))) void command_add(CommandLine *command, const char *format, ...);

// Adds the words up to a NULL. `words` may itself be NULL.
void command_add_all(CommandLine *command, const char *const *words);

static inline const char *const *command_words(const CommandLine *command) {
    return (const char *const *)command->items;
}

// Prints it on stdout, quoted so that a shell would run the same.
void command_print(const CommandLine *command);

// Runs a command that should take only a moment, and adds the lines of its stdout to `output`. If it fails, the error
// is what it said. `settings` are as in Command. Ctrl-C does not reach it, so a job is never left half submitted.
bool command_run(const CommandLine *command, const char *const *settings, Lines *output, Error *error);
