// What the `acc` variants share.
#pragma once

#include "core/counts.h"
#include "core/typed.h"
#include "kernels/openacc/laps.h"
#include "kernels/openacc/region.h"

// A count for num_gangs. GCC counts all their lanes in an int, so there is a limit; past it, each gang does more.
static inline int gangs(size_t wanted) { return (int)smaller(wanted, 1 << 20); }

// Defines the Code of a variant from `void function(const Job *)`, and any further hooks. Directives cannot report
// a failure: libgomp ends the process.
#define LOOP_CODE(name, function, ...)                                                                                 \
    static bool launch(const Job *job, Error *error) { return run_in_laps(function, job, error); }                     \
    const Code TYPED(name) = {.launch = launch, __VA_ARGS__}
