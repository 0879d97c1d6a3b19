// What was found in a Numba script itself, apart from what its kernels compute.
#pragma once

#include "core/list.h"
#include "core/string_value.h"

// The order is that of the words in script_answer.c.
typedef enum {
    // Numba refuses the launch:
    SCRIPT_FRACTIONAL_GRID,
    SCRIPT_FRACTIONAL_BLOCK,
    SCRIPT_NO_CONFIGURATION,
    SCRIPT_NOT_AN_ARRAY, // the argument `name` is of the Python type `given`

    // The launch gives a wrong result:
    SCRIPT_OTHER_SIGNATURE, // `name` is `given`, and the signature says `wanted`
    SCRIPT_INTEGER_OUTPUT,  // `name` is of `given`, and the inputs are of `wanted`

    // Only notes:
    SCRIPT_CONVERTED,      // `name` is of `given`, and is checked in `wanted`
    SCRIPT_WIDE_SUM,       // `name` starts as a Python number, which makes it f64 where the arrays are f32
    SCRIPT_NOT_CALLED,     // a statement only names the function `name`
    SCRIPT_DISCARDED_COPY, // what `name`.copy_to_host() returns
    SCRIPT_FINDING_COUNT
} ScriptFindingKind;

typedef struct {
    ScriptFindingKind kind;
    unsigned line;
    String kernel, name, given, wanted;
} ScriptFinding;

typedef LIST(ScriptFinding) ScriptFindings;

static inline bool script_finding_is_fault(ScriptFindingKind kind) { return kind < SCRIPT_CONVERTED; }
static inline bool script_finding_is_refusal(ScriptFindingKind kind) { return kind < SCRIPT_OTHER_SIGNATURE; }
