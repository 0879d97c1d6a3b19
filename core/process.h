// Child processes. Arguments are passed as they are, and never through a shell.
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "core/shape.h"

enum { CHILD_CHANNEL = 3 };

// A descriptor of 0 means none.
typedef struct {
    const char *const *arguments; // ends with NULL; the first is looked up in PATH
    const char *const *settings;  // ends with NULL, or is NULL: NAME=VALUE sets a variable, and NAME removes it
    const char *folder;           // the working folder, or NULL for ours
    int output, errors;           // become its stdout and stderr; it shares ours where these are 0
    int channel;                  // becomes its descriptor CHILD_CHANNEL
    int input;                    // becomes its stdin, which is otherwise empty
    bool detached;                // it leads a process group of its own, which the terminal's Ctrl-C does not reach
} Command;

// The child is killed if the calling thread dies.
bool process_start(const Command *command, pid_t *child, Error *error);

// Waits for the child to end, and returns its status as waitpid gives it. 0 is success.
int process_wait(pid_t child);

// The signals of a list that ends with 0, less those that are ignored, as under nohup.
sigset_t signals_not_ignored(const int *signals);

// Such as "exit status 1" or "signal 11 (Segmentation fault)".
ShortText process_status_text(int status);

// The path of a program, which is looked up in PATH unless its name has a slash; or NULL. The caller frees it.
char *program_find(const char *name);

// Whether PATH has a program of this name.
bool program_exists(const char *name);
