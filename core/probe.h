// A probe measures one of a machine's ceilings (see core/ceiling.h). It is timed like a variant, but has no result
// to verify.
#pragma once

#include "core/variant.h"

typedef enum {
    PROBE_LATENCY,    // its work is nothing
    PROBE_ARITHMETIC, // its work is flops
    PROBE_BANDWIDTH,  // its work is bytes; `first` and `out` each hold `n` bytes, many times the cache
    PROBE_TRANSFER,   // its work is bytes; `scratch` on the host and `out` on the GPU each hold `n` bytes
} ProbeKind;

typedef struct {
    const char *name;
    ProbeKind kind;
    Type type;      // for arithmetic
    Memory memory;  // for a transfer
    int capability; // the oldest GPU that can run it
    bool (*launch)(const Job *job, double *work, Error *error);
} Probe;
