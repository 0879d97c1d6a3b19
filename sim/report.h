// What the simulator is asked to do, and what it saw. These hold no pointers, so they can cross to another process.
#pragma once

#include "core/shape.h"
#include "sim/ptx/types.h"
#include "sim/simulator.h"

// A step is one instruction of one warp. The limits are for one launch.
typedef struct {
    uint64_t warp_steps;   // a warp that takes more is in a loop that never ends
    uint64_t sample_steps; // a launch that needs more starts with a sample of its blocks, of about this cost
    uint64_t steps;        // a launch that needs more is refused,
    bool may_sample;       // unless this lets it run only that sample
    bool checks_races;     // in the sample, or in all blocks of a launch that needs none
    bool spoils_undefined; // an undefined value that is copied to the host arrives as a NaN

    // Blocks run in order, and their warps keep together, so that a missing barrier seldom changes a result. With this,
    // blocks and warps run from the last to the first, and each warp as far as it can.
    bool reverse;

    // Count what each line costs (sim/profile.h). As many blocks run as `steps` allows, so the values mean nothing.
    bool profiles;
} SimSettings;

typedef enum {
    FINDING_OUT_OF_BOUNDS,
    FINDING_BAD_ADDRESS, // near no memory of the GPU's
    FINDING_MISALIGNED,
    FINDING_RACE,
    FINDING_BARRIER, // two threads wait for each other at different barriers
    FINDING_ENDLESS,
    FINDING_ASSERTION,
    FINDING_TRAP,
    // A value that nobody wrote. `other` is where it was read.
    FINDING_UNDEFINED_OUTPUT,
    FINDING_UNDEFINED_ADDRESS,
    FINDING_UNDEFINED_BRANCH,
} FindingKind;

typedef enum { ACCESS_NONE, ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC } AccessKind;

typedef struct {
    char file[256];
    unsigned line; // 0 if it is unknown
} SourceLine;

// One thread at one line.
typedef struct {
    SourceLine source;
    unsigned block[3], thread[3];
    AccessKind access;
} Site;

// Some bytes of an allocation or a variable.
typedef struct {
    Space space;    // SPACE_REGISTER if the value was never in memory
    ShortText name; // "" if it has none
    uint64_t base;
    size_t size;
    int64_t offset;
    unsigned bytes;
} Place;

typedef struct {
    FindingKind kind;
    Site site, other; // the second is the earlier access of a race, or the other barrier
    Place place;
    ShortText text; // an assertion, or the library call that made the access

    uint64_t furthest[2]; // along x and y of the grid, among all threads that went out of bounds on this line
    int64_t last_offset;  // likewise, in the place
} Finding;

enum { MAX_FINDINGS = 8 };

typedef struct {
    Finding findings[MAX_FINDINGS]; // in the order seen, and one of a kind for each line
    size_t finding_count;

    // With either of these, the run is incomplete and says nothing of the code.
    ShortText unsupported; // the instruction or the call
    bool too_large;

    Site early_exit; // the first branch that took threads out of the kernel while others went on to a barrier
    SimFault fault;  // that ended it
    bool exited;     // the host code called `exit`
    int exit_status;
    bool sampled; // only some blocks ran
    uint64_t library_calls, launches, blocks, blocks_run, blocks_checked;
    uint64_t steps, accesses, prints; // the last two count threads
    bool blocks_interact; // through atomics, so that a sample of them does not give their part of the answer
} SimReport;

// The first of its kind, or NULL.
static inline const Finding *report_find(const SimReport *report, FindingKind kind) {
    for (size_t i = 0; i < report->finding_count; i++)
        if (report->findings[i].kind == kind) return &report->findings[i];
    return NULL;
}
