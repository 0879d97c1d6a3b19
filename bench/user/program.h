// A user's file, read and outlined, with one value for each --define.
#pragma once

#include "bench/user/compile/compiler.h"
#include "bench/user/context.h"
#include "bench/user/scan/outline.h"
#include "bench/user/script.h"

typedef struct {
    CheckContext *context;
    const KernelFile *file;
    const Toolchain *toolchain;
    Defines defines;
    Extras extras;
    Source source;
    CompileOptions options; // those that all of its modules share
    Outline outline;
    char *messages;   // the compiler's, if that is why the file was refused
    HostRun main_run; // what its `main` or its script was seen to do
    ScriptFindings script_findings;
} Program;

// It must stay where it is until it is closed. Close it whether or not this succeeds. The type and the options matter
// only to a Python script, which is run and compiled here.
bool program_open(Program *program, CheckContext *context, const KernelFile *file, size_t setting, Type type,
                  MainOptions main, Error *error);

static inline bool program_is_script(const Program *program) { return program->source.items[0].script; }

// Prints the first of the compiler's messages, if there are any.
void program_print_messages(const Program *program, FILE *stream);

void program_close(Program *program);
