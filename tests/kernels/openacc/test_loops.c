// The `acc` loops, run on the host, agree with `serial`. This file is compiled once for each type.
#include "core/list.h"
#include "tests/against_serial.h"

static void check(Op op, const Code *serial, const Code *acc, const Shape *shapes, size_t count) {
    for (const Shape *shape = shapes; shape < shapes + count; shape++) {
        const Problem problem = {op, .shape = *shape};
        Number *expected = output_of(serial, problem, 1);
        assert_output(acc, "acc", problem, 1, expected);
        free(expected);
    }
}

#define CHECK(op, name, shapes)                                                                                        \
    extern const Code TYPED(name##_serial), TYPED(name##_acc);                                                         \
    check(op, &TYPED(name##_serial), &TYPED(name##_acc), shapes, COUNT(shapes))

// Either side of a patch, a tile, a strip and a gang's share; and rows long enough for a gang each.
static const Shape products[] = {{1, 1, 1},   {5, 7, 3},   {16, 128, 8}, {17, 129, 9},   {15, 127, 7},
                                 {1, 300, 7}, {300, 1, 5}, {3, 5, 4099}, {131, 67, 259}, {37, 289, 33}};
static const Shape matrices[] = {{1, 1}, {3, 3}, {64, 32}, {65, 33}, {63, 31}, {1, 5000}, {5000, 1}, {7, 20011}};
static const Shape vectors[] = {{.n = 1}, {.n = 3}, {.n = 512}, {.n = 897}, {.n = 1023}, {.n = 1025}, {.n = 10007}};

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
