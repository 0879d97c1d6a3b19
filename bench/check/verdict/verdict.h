// From the cases to one line.
#pragma once

#include "bench/check/verdict/cases.h"

typedef enum { LIMIT_SQUARE, LIMIT_MULTIPLES, LIMIT_ZEROED, LIMIT_COUNT } Limit;
typedef enum { VERDICT_CORRECT, VERDICT_LIMITED, VERDICT_WRONG, VERDICT_NO_COMPILE, VERDICT_UNDETERMINED } VerdictKind;

typedef struct {
    VerdictKind kind;
    Limit limit;
    Fault fault; // of a limited function too, outside its class
    bool launch_untested;
    Cases cases;
    const Case *counterexample; // the smallest that shows the fault
} Verdict;

// Free the cases' `items` whether or not this succeeds.
bool verdict_reach(EntryPoint *entry, const Filters *pinned, Verdict *verdict, Error *error);

// As in "wrong (race)". It is never translated.
ShortText verdict_text(const Verdict *verdict);

// Whether the case's failure counts: it does not with a block that a constant rules out.
bool verdict_counts(const EntryPoint *entry, const Case *one);
