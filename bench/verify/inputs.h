// A problem's seeded inputs, on the host.
#pragma once

#include "bench/host/parallel_for.h"
#include "core/element.h"
#include "core/operation.h"

typedef enum {
    // Floats are uniform in [-1, 1] and use every bit; i32 takes any value. These are the inputs that get timed.
    INPUTS_REAL,
    // ±1, ±2 and ±3, so that a right answer is exact in any order of summation, and no term can be lost unnoticed.
    // One element of each operand, its witness, needs about all of the stated bits, so that lower precision is not
    // exact.
    // An f16 holds whole numbers only up to 2048, and a bf16 up to 256. They get ±1, and in long sums some zeros.
    // An operation that is no product has no witnesses. It gets the widest whole numbers whose sums are exact.
    INPUTS_EXACT,
    INPUTS_KIND_COUNT
} InputsKind;

typedef struct {
    Problem problem;
    InputsKind kind;
    uint32_t seed;
    const ThreadTeam *team;
    void *data[OPERAND_COUNT]; // the output's is its starting value, or NULL if the operation overwrites it
    int precision;             // the bits of each element that the variant says it keeps, or 0 for all
    double *answer; // every element of the output, for an operation that is no product; sample_elements fills it
} Inputs;

// The streams of random numbers that one seed gives, besides one for each operand.
enum { STREAM_WEIGHTS = OPERAND_COUNT, STREAM_SAMPLING };

size_t inputs_bytes(Problem problem);
size_t answer_bytes(Problem problem);

// Fills in `data`. Fails only for lack of memory; free the inputs even then.
bool inputs_make(Inputs *inputs);

// Fits inputs that are already made to a variant that states this precision. Below 8 bits, they have no witnesses.
void inputs_set_precision(Inputs *inputs, int precision);

// The bits of each element that a result must have kept, or 0 if it must be exact.
static inline int inputs_precision(const Inputs *inputs) {
    return inputs->precision ? inputs->precision : type_precision(inputs->problem.type);
}

// Whether an element of the output `got` still has its starting value or, if there is none, the word `fill`.
bool output_is_unchanged(const Inputs *inputs, const void *got, uint32_t fill, size_t index);

void inputs_free(Inputs *inputs);

// The seed, for mix, of one of the streams.
uint64_t inputs_stream(const Inputs *inputs, int stream);
