// From the cases to one line. A function is judged first where it is at home, at a square size that is a multiple of
// its block, and then at one departure from that at a time.
#pragma once

#include "bench/check/verdict/host_code.h"
#include "bench/check/verdict/trial.h"

typedef enum { LIMIT_SQUARE, LIMIT_MULTIPLES, LIMIT_SMALL, LIMIT_ZEROED, LIMIT_COUNT } Limit;
typedef enum { VERDICT_CORRECT, VERDICT_LIMITED, VERDICT_WRONG, VERDICT_NO_COMPILE, VERDICT_UNDETERMINED } VerdictKind;

// The gravest first.
typedef enum {
    DEPARTURE_NONE,
    DEPARTURE_GRID, // smaller than the output
    DEPARTURE_BLOCK,
    DEPARTURE_OBLONG,
    DEPARTURE_RAGGED, // not a multiple
    DEPARTURE_LARGE,  // past what its design or its memory allows
    DEPARTURE_FILLED, // the output does not start as zeros
    DEPARTURE_COUNT
} Departure;

typedef struct {
    VerdictKind kind;
    Set limits;
    Fault fault;
    bool launch_untested;
    Cases cases;

    const Case *failures[DEPARTURE_COUNT]; // the clearest case of each departure that shows a fault of its own; or NULL
    const Case *counterexample;            // the first of those
    size_t factor;                         // it is right at multiples of this, if it is not 0
    bool powers_of_two;                    // or at these
    HostFaults host_faults;
} Verdict;

// Free the verdict whether or not this succeeds.
bool verdict_reach(EntryPoint *entry, const Filters *pinned, Verdict *verdict, Error *error);

// As in "wrong (race)". It is never translated.
String verdict_text(const Verdict *verdict);

// Whether the function should be right at this size, going by its limits.
bool verdict_covers(const Verdict *verdict, Shape shape);

// The seconds that a launch of this size would take, going by the largest case so far; or 0.
double verdict_forecast(const UserKernel *kernel, const Verdict *verdict, Shape shape);

bool verdict_uses_library(const UserKernel *kernel, const Verdict *verdict);

void verdict_free(Verdict *verdict);
