// Why a row has no time, and what is doubtful about a row that has one. Files hold the codes as text, so that a
// code from a later release still reads.
#pragma once

#include "core/words.h"

typedef enum {
    REASON_NONE,
    // wrong
    REASON_OUT_OF_BOUNDS,
    REASON_MODIFIED_INPUT,
    REASON_UNWRITTEN,
    REASON_NOT_FINITE,
    REASON_LOW_PRECISION,
    REASON_MISMATCH,
    // crashed
    REASON_FAULT,
    // timeout
    REASON_TIMEOUT,
    // skipped
    REASON_MAX_TIME,
    REASON_HOST_MEMORY,
    REASON_GPU_MEMORY,
    REASON_BLOCK_LIMIT,
    REASON_UNSUPPORTED,
    REASON_HOST_FALLBACK,
    REASON_COUNT
} Reason;

const char *reason_code(Reason reason);

// The status that goes with a reason: STATUS_OK with REASON_NONE.
Status reason_status(Reason reason);

// A phrase that explains a code, or the code itself if it is not one of ours.
const char *reason_explain(Language language, const char *code);

typedef enum {
    FLAG_NOISY,         // the median's interval is wider than 1%, or there were too few samples to give one
    FLAG_SINGLE,        // launched once, with no warm-up
    FLAG_PROFILED,      // run with --once: the time includes loading code, and perhaps a profiler
    FLAG_THROTTLED,     // the GPU lowered its clock for power or heat
    FLAG_SHARED_GPU,    // another process was using the GPU
    FLAG_ABOVE_CEILING, // over 5% faster than the machine's measured ceiling
    FLAG_DESKTOP,       // the GPU was drawing a desktop, or serving another graphics program
    FLAG_HYBRID_CPU,    // its threads ran on a CPU with cores of two kinds
    FLAG_COUNT
} Flag;

// The `flags` cell for a set of flags: their codes with spaces between.
String flags_join(Set flags);

// The flags that a `flags` cell names.
Set flags_parse(const char *cell);
