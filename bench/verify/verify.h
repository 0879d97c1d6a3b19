// Whether an output is right, and if not, how. docs/method.md derives the tolerances.
#pragma once

#include "bench/verify/checksums.h"
#include "bench/verify/reference.h"
#include "core/reason.h"

// Outputs and guard zones start as this. Read as any floating-point type, it is a NaN.
#define POISON UINT32_C(0x7ffd7ffd)

// The inputs' guards hold another NaN. Arithmetic can pass a NaN on bit for bit, and a stray read followed by a stray
// write would otherwise leave the output's guard as it was.
#define STRAY_POISON UINT32_C(0x7ffb7ffb)

// A variant's scratch memory is guarded like its operands.
enum { BUFFER_SCRATCH = OPERAND_COUNT, BUFFER_COUNT };

typedef struct {
    Set guards_hit, inputs_modified; // sets of buffers
    bool differs;
    size_t unwritten, not_finite; // counts of elements
    size_t index;                 // the first such element, or else the worst of the first wrong row
    double got, expected;         // at `index`
    bool imprecise;               // the sampled elements are all a little off, as if computed in a narrower type
    double error;                 // ‖got − reference‖₂ / ‖reference‖₂ over the sampled elements
} Findings;

// Fills in what can be seen in the output itself. `sampled` must have been made from `inputs`.
void verify_output(const Inputs *inputs, const SampledElements *sampled, const void *got, Findings *findings);

// The first row of the output that has a wrong element, or NO_ROW.
size_t verify_first_bad_row(const Inputs *inputs, const void *got);

// Whether its sums are so long that honest rounding could hide a loss of precision on real inputs.
bool verify_needs_exact_inputs(Problem problem);

// The gravest finding, with a sentence about it in `note`; REASON_NONE if there is none.
Reason findings_explain(const Findings *findings, Problem problem, char *note, size_t size);
