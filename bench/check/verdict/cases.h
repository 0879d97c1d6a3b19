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
    FAULT_HOST_CODE, // no case has this: it is in the program around a kernel
    FAULT_COUNT
} Fault;

typedef struct {
    Shape shape;
    Block block;          // {0, 0} unless it replaces the inferred one
    bool multiple;        // each side is a multiple of the unit
    bool decisive;        // the user or the file chose this size, so a failure here is `wrong`, and never a limit
    bool neighbour;       // its block is only near the inferred one
    bool strides;         // its grid is smaller than the output, for a kernel that may stride over that
    bool fills_stack;     // it is the size at which the function's stack should overflow
    bool runs_all_blocks; // the simulator may not sample its blocks
    double forecast;      // of a launch's seconds, from smaller cases

    bool tried;
    Set faults;
    RunResult run;
    bool adds_by_custom; // it adds to its output, which is usual for a reduction and no fault
    bool is_disputed;    // its output is right on the GPU and wrong in the simulator, or the other way round
} Case;

typedef LIST(Case) Cases;

// The smallest first. It fails if the function cannot take a size that is pinned.
bool cases_list(const EntryPoint *entry, const Filters *pinned, Cases *cases, Error *error);

// Whether this size can be passed to the function, and we know a launch for it.
bool cases_can_launch(const EntryPoint *entry, Shape shape, Block block);

Call case_call(const EntryPoint *entry, const Case *one);

// The case at which a function whose stack grows with the size should run out of it. Fails if there is none.
bool cases_find_stack_limit(const EntryPoint *entry, const Cases *cases, Case *one);
