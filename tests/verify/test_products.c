// Right products pass however they were summed, and small faults in large ones are found.
#include "tests/verify/cases.h"

TEST(right_answers_pass_at_any_shape) {
    static const Shape shapes[] = {{1, 1, 1},      {37, 41, 43},   {1, 1, 5000000},
                                   {3, 400000, 1}, {400000, 2, 2}, {16, 16, 20000}};
    for (Type type = TYPE_F32; type < TYPE_COUNT; type++) {
        for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
            Case *c = open_case(OP_GEMM, type, shapes[i], 1);
            for (InputsKind kind = 0; kind < INPUTS_KIND_COUNT; kind++) {
                multiply(c, kind, 24);
                if (judge(c, kind) != REASON_NONE) fail_msg("type %d, shape %zu: %s", (int)type, i, c->note);
            }
            close_case(c);
        }
    }
}

// One output has no average to hide behind, and its terms may nearly cancel.
TEST(a_lone_output_passes_with_any_seed) {
    for (uint32_t seed = 0; seed < 2000; seed++) {
        Case *c = open_case(OP_GEMM, TYPE_F32, (Shape){1, 1, 1 + seed % 300}, seed);
        multiply(c, INPUTS_REAL, 24);
        assert_int_equal(judge(c, INPUTS_REAL), REASON_NONE);
        close_case(c);
    }
}

TEST(one_wrong_element_in_4096_squared_is_found) {
    const size_t spoiled = 1234 * 4096 + 4095;
    Case *c = open_case(OP_GEMM, TYPE_F32, (Shape){4096, 4096, 2}, 1);
    float *got = c->fixture.got;
    for (InputsKind kind = 0; kind < INPUTS_KIND_COUNT; kind++) {
        multiply(c, kind, 24);
        assert_int_equal(judge(c, kind), REASON_NONE);
        got[spoiled] += 0.001f;
        assert_int_equal(judge(c, kind), REASON_MISMATCH);
        assert_non_null(strstr(c->note, "C[1234][4095] is "));
    }
    got[spoiled] = NAN;
    assert_int_equal(judge(c, INPUTS_EXACT), REASON_NOT_FINITE);
    close_case(c);
}

TEST(errors_that_would_cancel_in_a_plain_sum_are_found) {
    Case *c = open_case(OP_GEMM, TYPE_I32, (Shape){300, 300, 8}, 1);
    uint32_t *got = c->fixture.got;
    for (InputsKind kind = 0; kind < INPUTS_KIND_COUNT; kind++) {
        multiply(c, kind, 24);
        got[900] += 1, got[901] -= 1;
        assert_int_equal(judge(c, kind), REASON_MISMATCH);
        got[900] += (1u << 31) - 1, got[901] += 1; // now only one sign bit is wrong
        assert_int_equal(judge(c, kind), REASON_MISMATCH);
    }
    close_case(c);
}

TEST(a_term_lost_from_a_long_sum_is_not_low_precision) {
    const Shape shape = {8, 8, 100000};
    Case *c = open_case(OP_GEMM, TYPE_F32, shape, 1);
    multiply(c, INPUTS_REAL, 24);
    const Inputs *inputs = &c->fixture.inputs[INPUTS_REAL];
    const float *a = inputs->data[OPERAND_FIRST], *b = inputs->data[OPERAND_SECOND];
    for (size_t at = 0; at < shape.m * shape.n; at++)
        ((float *)c->fixture.got)[at] -= a[at / shape.n * shape.k] * b[at % shape.n];
    assert_int_equal(judge(c, INPUTS_REAL), REASON_MISMATCH);
    close_case(c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_answers_pass_at_any_shape),
        cmocka_unit_test(a_lone_output_passes_with_any_seed),
        cmocka_unit_test(one_wrong_element_in_4096_squared_is_found),
        cmocka_unit_test(errors_that_would_cancel_in_a_plain_sum_are_found),
        cmocka_unit_test(a_term_lost_from_a_long_sum_is_not_low_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
