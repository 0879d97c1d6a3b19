// Where a value came from. In a traced run each value carries the way that it was made, so that an output can be read
// back as a sum of products of the inputs' elements.
#pragma once

#include "sim/report.h"

enum { MAX_TRACED_ARRAYS = 4, MAX_TERM_RUNS = 8, MAX_FACTORS = 2 };

// A factor is from an array, whose number is less than these, or else is one of these.
enum { FACTOR_UNWRITTEN = MAX_TRACED_ARRAYS, FACTOR_OUTSIDE, FACTOR_NONE };

typedef struct {
    int array;
    int64_t index, step;         // in a run's first term, and from each term to the next
    SourceLine loaded, reloaded; // from its array, and from shared memory if it passed through that
} TracedFactor;

// Terms that differ only in their indices, and by equal steps. The factors are in order of their arrays.
typedef struct {
    double coefficient;
    size_t count;
    TracedFactor factors[MAX_FACTORS];
    SourceLine multiplied;
} TermRun;

typedef struct {
    SourceLine stored;
    bool is_known;               // it is such a sum, and all that follows holds
    TermRun runs[MAX_TERM_RUNS]; // the longest first
    size_t run_count, terms_left_out;
    PtxType narrowest; // of the types that its sum or its factors were converted to, or PTX_NONE
    SourceLine narrowed;
} Trace;

// Traces an array, on the host or the device. Arrays are numbered from 0, in the order of these calls. Call it after
// sim_begin, which ends the tracing. A traced run reports no undefined values.
void sim_trace_array(Simulator *simulator, const void *address, size_t count, size_t element_bytes);

// What an element of one of the arrays holds now.
Trace sim_trace_element(const Simulator *simulator, int array, size_t index);

// How many of an array's elements no thread has loaded.
size_t sim_trace_unloaded(const Simulator *simulator, int array);

// Marks each element of `source` that was loaded by the block which stored an element of `array`.
void sim_trace_block_loads(const Simulator *simulator, int array, size_t index, int source, bool *is_loaded);
