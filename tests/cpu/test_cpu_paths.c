// `omp-tuned` agrees with `serial` on every instruction set that this CPU has. The program itself runs only the widest.
// This file is compiled once for each type.
#include "core/list.h"
#include "cpu/simd.h"
#include "tests/against_serial.h"

#define DECLARE(op)                                                                                                    \
    extern const Code TYPED(op##_serial);                                                                              \
    extern const Code *const TYPED(op##_omp_tuned_paths)[SIMD_COUNT]
#define CODES(op) &TYPED(op##_serial), TYPED(op##_omp_tuned_paths)

static void check(const Code *serial, const Code *const paths[SIMD_COUNT], Op op, Shape shape) {
    static const int thread_counts[] = {1, 2, 3, 6};
    const Problem problem = {op, .shape = shape};
    Number *expected = output_of(serial, problem, 1);
    for (Simd simd = SIMD_PORTABLE; simd <= simd_widest(); simd++)
        for (size_t t = 0; t < COUNT(thread_counts); t++)
            assert_output(paths[simd], simd_name(simd), problem, thread_counts[t], expected);
    free(expected);
}

// Either side of a tile, and more than one packed block in k and in n.
TEST(gemm) {
    DECLARE(gemm);
    static const Shape shapes[] = {{1, 1, 1},      {5, 7, 3},       {6, 64, 16},    {7, 65, 17},
                                   {1, 300, 7},    {300, 1, 5},     {3, 5, 4099},   {131, 67, 259},
                                   {48, 128, 512}, {13, 2111, 530}, {37, 129, 1025}};
    for (const Shape *s = shapes; s < shapes + COUNT(shapes); s++) check(CODES(gemm), OP_GEMM, *s);
}

#ifdef HAS_EVERY_OPERATION
static const Shape matrices[] = {{1, 1},     {3, 3},     {4, 16},     {37, 37},   {1, 5000}, {5000, 1},
                                 {257, 100}, {1031, 16}, {131, 1028}, {7, 20011}, {200, 15}};
static const size_t lengths[] = {1, 2, 3, 4, 5, 15, 16, 17, 255, 10007};

TEST(gemv) {
    DECLARE(gemv);
    for (const Shape *s = matrices; s < matrices + COUNT(matrices); s++) check(CODES(gemv), OP_GEMV, *s);
}

TEST(gemv_t) {
    DECLARE(gemv_t);
    for (const Shape *s = matrices; s < matrices + COUNT(matrices); s++) check(CODES(gemv_t), OP_GEMV_T, *s);
}

TEST(transform) {
    DECLARE(transform);
    for (const size_t *n = lengths; n < lengths + COUNT(lengths); n++)
        check(CODES(transform), OP_TRANSFORM, (Shape){.n = *n});
}

TEST(axpy) {
    DECLARE(axpy);
    for (const size_t *n = lengths; n < lengths + COUNT(lengths); n++) check(CODES(axpy), OP_AXPY, (Shape){.n = *n});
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
