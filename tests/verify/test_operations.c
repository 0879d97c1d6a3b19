// Each operation's reference, and the faults that are found in those that are no gemm.
#include "tests/verify/cases.h"

static void assert_reference(Op op, Shape shape, const double *first, const double *second, const double *start,
                             size_t index, double expected) {
    const Inputs inputs = {{op, TYPE_F64, shape}, .data = {(void *)first, (void *)second, (void *)start}};
    assert_true(reference_at(&inputs, index) == expected);
}

TEST(the_reference_computes_each_operation_as_documented) {
    static const double a[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
    static const double b[] = {1, 10, 100, 1000, 2, 20, 200, 2000};
    assert_reference(OP_GEMM, (Shape){3, 4, 2}, a, b, NULL, 2 * 4 + 1, 5 * 10 + 6 * 20);
    assert_reference(OP_GEMV, (Shape){2, 3, 0}, a, b, NULL, 1, 654);
    assert_reference(OP_GEMV_T, (Shape){2, 3, 0}, a, b, NULL, 2, 63);
    assert_reference(OP_TRANSFORM, (Shape){0, 2, 0}, a, b, NULL, 4 + 1, 2 * 8765);
    assert_reference(OP_AXPY, (Shape){0, 4, 0}, a + 2, b, a, 3, 3004);
    assert_reference(OP_ADD, (Shape){2, 3}, a, b, NULL, 1 * 3 + 2, 26);
    assert_reference(OP_TRANSPOSE, (Shape){2, 3}, a, NULL, NULL, 2 * 2 + 0, 3);
    assert_reference(OP_SUM, (Shape){0, 4}, b, NULL, NULL, 0, 1111);
    assert_reference(OP_CONV, (Shape){2, 2, .filter = 3}, b, a, NULL, 0, 9865);

    const int32_t large[] = {INT32_MAX, 3};
    const Inputs wrapping = {{OP_GEMM, TYPE_I32, {1, 1, 2}}, .data = {(void *)large, (void *)large}};
    assert_true(reference_at(&wrapping, 0) == 1 + 9); // (2³¹ − 1)² is 1 modulo 2³²
}

TEST(every_operation_has_its_last_element_checked) {
    for (Op op = OP_GEMV; op < OP_COUNT; op++) {
        const Operation *entry = operation(op);
        const Shape shape = {entry->has_m ? entry->product ? 1500 : 50 : 0, 1700, .filter = entry->usual_filter};
        Case *c = open_case(op, TYPE_F64, shape, 1);
        const size_t count = problem_elements(c->problem, OPERAND_OUT);
        double *got = c->fixture.got;
        for (size_t i = 0; i < count; i++) got[i] = (double)reference_at(&c->fixture.inputs[INPUTS_REAL], i);
        assert_int_equal(judge(c, INPUTS_REAL), REASON_NONE);
        got[count - 1] += 1e-9;
        assert_int_not_equal(judge(c, INPUTS_REAL), REASON_NONE);
        close_case(c);
    }
}

static void compute_by(Case *c, InputsKind kind, Reference *reference) {
    for (size_t i = 0; i < problem_elements(c->problem, OPERAND_OUT); i++)
        put_value(c->problem.type, c->fixture.got, i, (double)reference_by(&c->fixture.inputs[kind], reference, i));
}

// Honest rounding could hide one element of the real inputs, so the exact ones must be used.
TEST(one_element_dropped_from_a_sum_of_2_to_the_26_is_found) {
    enum { LENGTH = 1 << 26 };
    Case *c = open_case(OP_SUM, TYPE_F32, (Shape){.n = LENGTH}, 1);
    assert_true(verify_needs_exact_inputs(c->problem));
    const float *x = c->fixture.inputs[INPUTS_EXACT].data[OPERAND_FIRST];
    float *got = c->fixture.got, sum = 0, smallest = INFINITY;
    for (size_t i = 0; i < LENGTH; i++) {
        sum += x[i];
        if (fabsf(x[i]) < fabsf(smallest)) smallest = x[i];
    }
    *got = sum;
    assert_int_equal(judge(c, INPUTS_EXACT), REASON_NONE);
    *got = sum - smallest;
    assert_int_equal(judge(c, INPUTS_EXACT), REASON_MISMATCH);
    close_case(c);
}

TEST(a_flipped_filter_and_a_wrong_border_are_found) {
    const Operation *conv = operation(OP_CONV);
    Case *c = open_case(OP_CONV, TYPE_F32, (Shape){150, 170, .filter = 3}, 1);
    for (InputsKind kind = 0; kind < INPUTS_KIND_COUNT; kind++) {
        compute_by(c, kind, conv->reference);
        assert_int_equal(judge(c, kind), REASON_NONE);
        const Mistake *mistake = conv->mistakes;
        for (; mistake->reference; mistake++) {
            compute_by(c, kind, mistake->reference);
            if (judge(c, kind) != REASON_MISMATCH) fail_msg("not found: %s", mistake->cause);
        }
        assert_true(mistake - conv->mistakes >= 3); // flipped, clamped and wrapped
    }
    close_case(c);
}

TEST(one_wrong_element_of_an_add_or_a_transpose_is_found) {
    static const Op ops[] = {OP_ADD, OP_TRANSPOSE};
    for (size_t i = 0; i < COUNT(ops); i++) {
        Case *c = open_case(ops[i], TYPE_F32, (Shape){500, 500}, 1);
        for (InputsKind kind = 0; kind < INPUTS_KIND_COUNT; kind++) {
            compute_by(c, kind, operation(ops[i])->reference);
            assert_int_equal(judge(c, kind), REASON_NONE);
            ((float *)c->fixture.got)[123 * 500 + 457] += kind == INPUTS_EXACT ? 1 : 0.001f;
            assert_int_equal(judge(c, kind), REASON_MISMATCH);
            assert_non_null(strstr(c->note, "[123][457] is "));
        }
        close_case(c);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_computes_each_operation_as_documented),
        cmocka_unit_test(every_operation_has_its_last_element_checked),
        cmocka_unit_test(one_element_dropped_from_a_sum_of_2_to_the_26_is_found),
        cmocka_unit_test(a_flipped_filter_and_a_wrong_border_are_found),
        cmocka_unit_test(one_wrong_element_of_an_add_or_a_transpose_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
