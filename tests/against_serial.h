// What it takes to run a variant's C code on the host and compare it with `serial`. Compile it once for each type.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "core/hash.h"
#include "core/operation.h"
#include "core/typed.h"
#include "tests/unit.h"

// Exactly as long as asked, so that AddressSanitizer sees any step outside.
static inline void *aligned_bytes(size_t bytes) {
    void *buffer = NULL;
    assert_int_equal(posix_memalign(&buffer, 256, bytes), 0);
    return buffer;
}

// Floats are small whole numbers, whose sums are exact in any order. Integers are large enough to wrap.
static inline Number *random_numbers(Problem problem, Operand operand) {
    const bool wraps = (Number)-1 > 0;
    const size_t count = problem_elements(problem, operand);
    Number *numbers = aligned_bytes(count * sizeof(Number));
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = mix(operand + 1, i);
        numbers[i] = wraps ? (Number)bits : (Number)(bits % 15) - 7;
    }
    return numbers;
}

// Returns the output, which starts as random numbers: axpy needs them, and the others must overwrite them.
static inline Number *output_of(const Code *code, Problem problem, int threads) {
    Number *first = random_numbers(problem, OPERAND_FIRST), *second = random_numbers(problem, OPERAND_SECOND);
    Job job = {problem.shape.m, problem.shape.n, shape_k(problem.shape), first,
               second,          .scalar = 3,     .threads = threads};
    job.out = random_numbers(problem, OPERAND_OUT);
    const size_t scratch_bytes = code->scratch_bytes ? code->scratch_bytes(&job) : 0;
    job.scratch = scratch_bytes ? memset(aligned_bytes(scratch_bytes), 0xff, scratch_bytes) : NULL;
    assert_true(code->launch(&job, &(Error){0}));
    free(job.scratch);
    free(second);
    free(first);
    return job.out;
}

// `name` says which code it is, if it fails.
static inline void assert_output(const Code *code, const char *name, Problem problem, int threads,
                                 const Number *expected) {
    const size_t length = problem_elements(problem, OPERAND_OUT);
    Number *got = output_of(code, problem, threads);
    size_t same = 0;
    while (same < length && got[same] == expected[same]) same++;
    free(got);
    if (same < length)
        fail_msg("%s at %s, threads %d: element %zu differs\n", name, shape_text(problem.shape).text, threads, same);
}
