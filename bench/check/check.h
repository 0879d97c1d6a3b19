// Checks one file, from its text to its verdict.
#pragma once

#include "bench/check/verdict/verdict.h"
#include "bench/user/kernel_file.h"
#include "core/filters.h"

typedef struct {
    const Filters *pinned; // --op, --type, --size and --block
    bool show;             // the values of a small case
    bool timed;
} CheckSettings;

// All that a teacher's table needs.
typedef struct {
    ExitStatus status;
    VerdictKind kind;
    ShortText verdict;
    String entry;
    Problem problem; // its shape is all zeros unless it was timed
    double median_ms;
    char command[MESSAGE_SIZE]; // that repeats the check without a search
    char note[MESSAGE_SIZE];
} CheckResult;

// Prints what it finds on stdout, ending with the verdict's line. With lists in --type or --define, the result is the
// worst. It fails only if it is interrupted.
bool check_file(CheckContext *context, const KernelFile *file, const CheckSettings *settings, CheckResult *result,
                Error *error);
