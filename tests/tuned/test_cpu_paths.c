// `omp-tuned` agrees with `serial` on every instruction set that this CPU has. The program itself runs only the widest.
// This file is compiled once for each type.
#include <stdlib.h>
#include <string.h>

#include "core/list.h"
#include "core/mix.h"
#include "core/typed.h"
#include "cpu/simd.h"
#include "tests/unit.h"

#define DECLARE(op)                                                                                                    \
    extern const Code TYPED(op##_serial);                                                                              \
    extern const Code *const TYPED(op##_omp_tuned_paths)[SIMD_COUNT]
#define CODES(op) &TYPED(op##_serial), TYPED(op##_omp_tuned_paths)

typedef struct {
    size_t first, second, out; // in elements
} Lengths;

// Exactly as long as asked, so that AddressSanitizer sees any step outside.
static void *aligned_bytes(size_t bytes) {
    void *buffer = NULL;
    assert_int_equal(posix_memalign(&buffer, 256, bytes), 0);
    return buffer;
}

// Floats are small whole numbers, whose sums are exact in any order. Integers are large enough to wrap.
static Number *random_numbers(size_t count, uint64_t seed) {
    const bool wraps = (Number)-1 > 0;
    Number *numbers = aligned_bytes(count * sizeof(Number));
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = mix(seed, i);
        numbers[i] = wraps ? (Number)bits : (Number)(bits % 15) - 7;
    }
    return numbers;
}

// Returns the output, which starts as random numbers: axpy needs them, and the others must overwrite them.
static Number *run(const Code *code, Job job, size_t out_length) {
    const size_t scratch_bytes = code->scratch_bytes ? code->scratch_bytes(&job) : 0;
    job.scratch = scratch_bytes ? memset(aligned_bytes(scratch_bytes), 0xff, scratch_bytes) : NULL;
    job.out = random_numbers(out_length, 3);
    Error error = {0};
    assert_true(code->launch(&job, &error));
    free(job.scratch);
    return job.out;
}

static void check(const Code *serial, const Code *const paths[SIMD_COUNT], Shape shape, Lengths lengths) {
    static const int thread_counts[] = {1, 2, 3, 6};
    Number *first = random_numbers(lengths.first, 1), *second = random_numbers(lengths.second, 2);
    Job job = {.m = shape.m, .n = shape.n, .k = shape.k, .first = first, .second = second, .scalar = 3, .threads = 1};
    Number *expected = run(serial, job, lengths.out);

    for (Simd simd = SIMD_PORTABLE; simd <= simd_widest(); simd++) {
        for (size_t t = 0; t < COUNT(thread_counts); t++) {
            job.threads = thread_counts[t];
            Number *got = run(paths[simd], job, lengths.out);
            size_t same = 0;
            while (same < lengths.out && got[same] == expected[same]) same++;
            free(got);
            if (same < lengths.out)
                fail_msg("%s on path %d with %d threads: element %zu differs\n", shape_text(shape).text, (int)simd,
                         job.threads, same);
        }
    }
    free(first);
    free(second);
    free(expected);
}

// Either side of a tile, and more than one packed block in k and in n.
TEST(gemm) {
    DECLARE(gemm);
    static const Shape shapes[] = {{1, 1, 1},      {5, 7, 3},       {6, 64, 16},    {7, 65, 17},
                                   {1, 300, 7},    {300, 1, 5},     {3, 5, 4099},   {131, 67, 259},
                                   {48, 128, 512}, {13, 2111, 530}, {37, 129, 1025}};
    for (const Shape *s = shapes; s < shapes + COUNT(shapes); s++)
        check(CODES(gemm), *s, (Lengths){s->m * s->k, s->k * s->n, s->m * s->n});
}

#ifdef HAS_EVERY_OPERATION
static const Shape matrices[] = {{1, 1},     {3, 3},     {4, 16},     {37, 37},   {1, 5000}, {5000, 1},
                                 {257, 100}, {1031, 16}, {131, 1028}, {7, 20011}, {200, 15}};
static const size_t lengths[] = {1, 2, 3, 4, 5, 15, 16, 17, 255, 10007};

TEST(gemv) {
    DECLARE(gemv);
    for (const Shape *s = matrices; s < matrices + COUNT(matrices); s++)
        check(CODES(gemv), *s, (Lengths){s->m * s->n, s->n, s->m});
}

TEST(gemv_t) {
    DECLARE(gemv_t);
    for (const Shape *s = matrices; s < matrices + COUNT(matrices); s++)
        check(CODES(gemv_t), *s, (Lengths){s->m * s->n, s->m, s->n});
}

TEST(transform) {
    DECLARE(transform);
    for (const size_t *n = lengths; n < lengths + COUNT(lengths); n++)
        check(CODES(transform), (Shape){.n = *n}, (Lengths){16, 4 * *n, 4 * *n});
}

TEST(axpy) {
    DECLARE(axpy);
    for (const size_t *n = lengths; n < lengths + COUNT(lengths); n++)
        check(CODES(axpy), (Shape){.n = *n}, (Lengths){1, *n, *n});
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gemm),
#ifdef HAS_EVERY_OPERATION
        cmocka_unit_test(gemv), cmocka_unit_test(gemv_t), cmocka_unit_test(transform), cmocka_unit_test(axpy),
#endif
    };
    print_message("instruction sets on this CPU: %d of %d\n", (int)simd_widest() + 1, SIMD_COUNT);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
