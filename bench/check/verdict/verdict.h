// What is known of a function once its cases have been tried.
#pragma once

#include "bench/check/verdict/host_code.h"
#include "bench/check/verdict/trial.h"

typedef enum { LIMIT_SQUARE, LIMIT_MULTIPLES, LIMIT_SMALL, LIMIT_ZEROED, LIMIT_COUNT } Limit;
typedef enum { VERDICT_CORRECT, VERDICT_LIMITED, VERDICT_WRONG, VERDICT_NO_COMPILE, VERDICT_UNDETERMINED } VerdictKind;

// How a failing case differs from home (see judge.h). The most serious comes first.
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

// As in "wrong (race)". It is never translated.
String verdict_text(const Verdict *verdict);

// Whether the function should be right at this size, going by its limits.
bool verdict_covers(const Verdict *verdict, Shape shape);

bool verdict_allows_multiple(const Verdict *verdict, Shape shape);

static inline bool shape_reaches(Shape shape, Shape other) {
    return shape.m >= other.m && shape.n >= other.n && shape.k >= other.k;
}

static inline bool is_power_of_two(size_t side) { return (side & (side - 1)) == 0; }

// Whether the output must start as zeros, be that a limit or a reduction's usual practice.
bool verdict_needs_zeros(const Verdict *verdict);

bool verdict_sums_in_place(const Verdict *verdict);

bool verdict_uses_library(const UserKernel *kernel, const Verdict *verdict);

void verdict_free(Verdict *verdict);
