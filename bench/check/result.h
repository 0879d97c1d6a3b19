// What a check is asked, and what it answers.
#pragma once

#include "bench/check/verdict/verdict.h"
#include "core/filters.h"

typedef struct {
    const Filters *pinned; // --op, --type, --size and --block
    bool show;             // the values of a small case
    bool timed;
    MainOptions main;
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
