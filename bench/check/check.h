// Checks one file, from its text to its verdict.
#pragma once

#include "bench/check/verdict/verdict.h"
#include "bench/user/kernel_file.h"
#include "core/filters.h"

typedef struct {
    const Filters *pinned; // --op, --type, --size and --block
    bool show;             // the values of a small case
    bool timed;
    bool runs_main;
    const char *main_arguments; // or NULL
    int turns;                  // a file whose lock is held alone while timing, and otherwise shared; or 0
} CheckSettings;

// All that a teacher's table needs.
typedef struct {
    ExitStatus status;
    VerdictKind kind;
    String verdict, entry, cause;
    String functions; // each one's verdict
    String device;
    bool uses_library;
    Problem problem; // its shape is all zeros unless it was timed
    double median_ms;
    char command[MESSAGE_SIZE]; // that repeats the check without a search
    char note[MESSAGE_SIZE];
} CheckResult;

// Prints what it finds on stdout, ending with the verdict's line. With lists in --type or --define, the result is the
// worst. It fails only if it is interrupted.
bool check_file(CheckContext *context, const KernelFile *file, const CheckSettings *settings, CheckResult *result,
                Error *error);
