// The sizes and blocks that a verdict rests on.
#pragma once

#include "bench/user/infer/entry_point.h"

// In the order in which they decide a verdict.
typedef enum {
    FAULT_LAUNCH_REFUSED,
    FAULT_TIMEOUT,
    FAULT_OUT_OF_BOUNDS,
    FAULT_CRASH,
    FAULT_MODIFIED_INPUT,
    FAULT_UNWRITTEN,
    FAULT_RACE,
    FAULT_TRANSPOSED,
    FAULT_SWAPPED,
    FAULT_LOW_PRECISION,
    FAULT_MISMATCH,
    FAULT_COUNT
} Fault;

typedef struct {
    Shape shape;
    Block block;    // {0, 0} unless it replaces the inferred one
    bool multiple;  // each side is a multiple of the unit
    bool decisive;  // the user or the file chose this size, so no class of sizes can excuse a failure
    bool neighbour; // its block is only near the inferred one

    bool tried;
    Set faults;
    RunResult run;
} Case;

typedef LIST(Case) Cases;

// The smallest first. It fails if the function cannot take a size that is pinned.
bool cases_list(const EntryPoint *entry, const Filters *pinned, Cases *cases, Error *error);

Call case_call(const EntryPoint *entry, const Case *one);

// Runs it thoroughly, and finds its faults.
bool case_try(EntryPoint *entry, Case *one, Error *error);

// Whether its only fault is that it needs a zeroed output.
bool case_needs_zeros(const Case *one);
