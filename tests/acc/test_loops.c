// The `acc` loops, run on the host, agree with `serial`. This file is compiled once for each type.
#include <stdlib.h>
#include <string.h>

#include "core/list.h"
#include "core/mix.h"
#include "core/operation.h"
#include "core/typed.h"
#include "tests/unit.h"

// Small whole numbers, whose sums are exact in any order. There are no spare ones, so a sanitizer sees a step outside.
static Number *random_numbers(Problem problem, Operand operand) {
    const size_t count = problem_elements(problem, operand);
    Number *numbers = allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) numbers[i] = (Number)(mix(operand + 1, i) % 15) - 7;
    return numbers;
}

// Returns the output, which starts as random numbers: axpy needs them, and the others must overwrite them.
static Number *run(const Code *code, Problem problem) {
    Number *first = random_numbers(problem, OPERAND_FIRST), *second = random_numbers(problem, OPERAND_SECOND);
    Job job = {problem.shape.m, problem.shape.n, problem.shape.k, first, second, .scalar = 3, .threads = 1};
    job.out = random_numbers(problem, OPERAND_OUT);
    const size_t scratch_bytes = code->scratch_bytes ? code->scratch_bytes(&job) : 0;
    job.scratch = scratch_bytes ? memset(allocate(scratch_bytes, 1), 0xff, scratch_bytes) : NULL;
    assert_true(code->launch(&job, &(Error){0}));
    free(job.scratch);
    free(second);
    free(first);
    return job.out;
}

static void check(Op op, const Code *serial, const Code *acc, const Shape *shapes, size_t count) {
    for (const Shape *shape = shapes; shape < shapes + count; shape++) {
        const Problem problem = {op, .shape = *shape};
        const size_t length = problem_elements(problem, OPERAND_OUT);
        Number *expected = run(serial, problem), *got = run(acc, problem);
        size_t same = 0;
        while (same < length && got[same] == expected[same]) same++;
        free(expected);
        free(got);
        if (same < length) fail_msg("%s: element %zu differs\n", shape_text(*shape).text, same);
    }
}

#define CHECK(op, name, shapes)                                                                                        \
    extern const Code TYPED(name##_serial), TYPED(name##_acc);                                                         \
    check(op, &TYPED(name##_serial), &TYPED(name##_acc), shapes, COUNT(shapes))

// Either side of a patch, a tile, a strip and a gang's share; and rows long enough for a gang each.
static const Shape products[] = {{1, 1, 1},   {5, 7, 3},   {16, 128, 8}, {17, 129, 9},   {15, 127, 7},
                                 {1, 300, 7}, {300, 1, 5}, {3, 5, 4099}, {131, 67, 259}, {37, 289, 33}};
static const Shape matrices[] = {{1, 1}, {3, 3}, {64, 32}, {65, 33}, {63, 31}, {1, 5000}, {5000, 1}, {7, 20011}};
static const Shape vectors[] = {{.n = 1}, {.n = 3}, {.n = 512}, {.n = 1023}, {.n = 1025}, {.n = 10007}};

TEST(gemm) { CHECK(OP_GEMM, gemm, products); }
TEST(gemv) { CHECK(OP_GEMV, gemv, matrices); }
TEST(gemv_t) { CHECK(OP_GEMV_T, gemv_t, matrices); }
TEST(transform) { CHECK(OP_TRANSFORM, transform, vectors); }
TEST(axpy) { CHECK(OP_AXPY, axpy, vectors); }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gemm), cmocka_unit_test(gemv), cmocka_unit_test(gemv_t),
                                       cmocka_unit_test(transform), cmocka_unit_test(axpy)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
