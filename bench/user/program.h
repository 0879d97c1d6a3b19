// A user's file, read and outlined, with one value for each --define.
#pragma once

#include "bench/user/compile/compiler.h"
#include "bench/user/context.h"
#include "bench/user/kernel_file.h"
#include "bench/user/scan/outline.h"

typedef struct HostRun HostRun;

typedef struct {
    CheckContext *context;
    const KernelFile *file;
    const Toolchain *toolchain;
    Defines defines;
    Extras extras;
    Source source;
    CompileOptions options; // those that all of its modules share
    Outline outline;
    char *messages;          // the compiler's, if that is why the file was refused
    const HostRun *main_run; // what its `main` was seen to do, or NULL
} Program;

// It must stay where it is until it is closed. Close it whether or not this succeeds.
bool program_open(Program *program, CheckContext *context, const KernelFile *file, size_t setting, Error *error);

// Prints the first of the compiler's messages, if there are any.
void program_print_messages(const Program *program, FILE *stream);

void program_close(Program *program);
