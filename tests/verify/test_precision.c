// A variant must keep all the bits of its type, or as many as it states.
#include "tests/verify/cases.h"

TEST(tf32_is_not_f32_at_any_depth) {
    static const Shape shapes[] = {{64, 64, 1}, {32, 32, 4096}, {2, 2, 8000000}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        Case *c = open_case(OP_GEMM, TYPE_F32, shapes[i], 1);
        multiply(c, INPUTS_REAL, 11);
        // At the greatest depth, honest f32 can be as far off. Only the exact inputs tell them apart.
        if (shapes[i].k <= 4096) assert_int_equal(judge(c, INPUTS_REAL), REASON_LOW_PRECISION);
        multiply(c, INPUTS_EXACT, 11);
        assert_int_equal(judge(c, INPUTS_EXACT), REASON_MISMATCH);
        close_case(c);
    }
}

TEST(a_variant_is_held_to_the_precision_that_it_states) {
    static const Shape shapes[] = {{2000, 2000, 1}, {64, 64, 64}, {32, 32, 4096}};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        Case *c = open_case(OP_GEMM, TYPE_F32, shapes[i], 1);
        for (InputsKind kind = 0; kind < INPUTS_KIND_COUNT; kind++) {
            fixture_set_precision(&c->fixture, 11);
            multiply(c, kind, 11);
            assert_int_equal(judge(c, kind), REASON_NONE);
            multiply(c, kind, 8); // bfloat16
            assert_int_not_equal(judge(c, kind), REASON_NONE);
            fixture_set_precision(&c->fixture, 0); // the next variant inherits no leniency
            multiply(c, kind, 11);
            assert_int_not_equal(judge(c, kind), REASON_NONE);
        }
        close_case(c);
    }
}

static double cut_to(double value, int bits) {
    int exponent = 0;
    const double fraction = frexp(value, &exponent);
    return ldexp(rint(ldexp(fraction, bits)), exponent - bits);
}

// Any operation with flawless sums, but with one operand cut to `bits`, or to two parts of `bits` each.
static Reason judge_with_cut(Case *c, Operand operand, int bits, int parts) {
    const Type type = c->problem.type;
    Inputs cut = c->fixture.inputs[INPUTS_EXACT];
    cut.problem.type = TYPE_F64;
    for (Operand each = 0; each < OPERAND_COUNT; each++) {
        const void *original = cut.data[each];
        const size_t count = problem_elements(c->problem, each);
        double *values = cut.data[each] = original ? calloc(count, sizeof *values) : NULL;
        for (size_t i = 0; values && i < count; i++)
            for (int part = 0; part < parts; part++)
                values[i] += cut_to(value_at(type, original, i) - values[i], each == operand ? bits : 53);
    }
    for (size_t i = 0; i < problem_elements(c->problem, OPERAND_OUT); i++)
        put_value(type, c->fixture.got, i, (double)reference_at(&cut, i));
    for (Operand each = 0; each < OPERAND_COUNT; each++) free(cut.data[each]);
    return judge(c, INPUTS_EXACT);
}

static void assert_needs(Case *c, Operand operand, int bits) {
    assert_int_equal(judge_with_cut(c, operand, bits, 1), REASON_NONE);
    assert_int_equal(judge_with_cut(c, operand, bits - 1, 1), REASON_MISMATCH);
}

TEST(each_operand_must_keep_the_stated_bits) {
    static const Shape shapes[] = {{1, 1, 2}, {5, 3, 1024}, {3, 5, 8192}, {2, 2, 600000}, {2, 300000, 2}};
    static const struct {
        Type type;
        int stated, needed;
    } claims[] = {{TYPE_F32, 22, 22}, {TYPE_F32, 11, 11}, {TYPE_F32, 0, 23},
                  {TYPE_F64, 0, 52},  {TYPE_F16, 0, 11},  {TYPE_BF16, 0, 8}};
    for (size_t i = 0; i < COUNT(claims); i++) {
        for (const Shape *shape = shapes; shape < shapes + COUNT(shapes); shape++) {
            Case *c = open_case(OP_GEMM, claims[i].type, *shape, 1);
            fixture_set_precision(&c->fixture, claims[i].stated);
            const int needed = claims[i].needed - (claims[i].type == TYPE_F16 && shape->k > 12000);
            assert_needs(c, OPERAND_FIRST, needed);
            assert_needs(c, OPERAND_SECOND, needed);
            close_case(c);
        }
    }
}

TEST(every_product_has_witnesses) {
    for (Op op = OP_GEMV; op < OP_COUNT; op++) {
        if (!operation(op)->product) continue;
        Case *c = open_case(op, TYPE_F32, (Shape){operation(op)->has_m ? 150 : 0, 170, 0}, 1);
        assert_needs(c, op == OP_AXPY ? OPERAND_OUT : OPERAND_FIRST, 23);
        assert_needs(c, OPERAND_SECOND, 23);
        close_case(c);
    }
}

TEST(two_f16_parts_keep_22_bits_and_two_bfloat16_parts_do_not) {
    Case *c = open_case(OP_GEMM, TYPE_F32, (Shape){8, 8, 4096}, 1);
    fixture_set_precision(&c->fixture, 22);
    for (Operand operand = OPERAND_FIRST; operand <= OPERAND_SECOND; operand++) {
        assert_int_equal(judge_with_cut(c, operand, 11, 2), REASON_NONE);
        assert_int_equal(judge_with_cut(c, operand, 8, 2), REASON_MISMATCH);
    }
    close_case(c);
}

TEST(a_very_low_precision_leaves_only_small_integers) {
    for (Op op = OP_GEMM; op < OP_COUNT; op++) {
        if (!operation(op)->product) continue;
        for (Type type = TYPE_F32; type < TYPE_COUNT; type++) {
            Case *c = open_case(op, type, (Shape){5, 6, 7}, 1);
            Inputs *inputs = &c->fixture.inputs[INPUTS_EXACT];
            inputs_set_precision(inputs, 4);
            for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
                for (size_t i = 0; inputs->data[operand] && i < problem_elements(c->problem, operand); i++)
                    assert_in_range((int)fabs(value_at(type, inputs->data[operand], i)), 1, 3);
            close_case(c);
        }
    }
}

TEST(f32_is_not_f64) {
    Case *c = open_case(OP_GEMM, TYPE_F64, (Shape){20, 20, 500}, 1);
    multiply(c, INPUTS_REAL, 24);
    double *got = c->fixture.got;
    for (size_t i = 0; i < 400; i++) got[i] = (double)(float)got[i];
    assert_int_equal(judge(c, INPUTS_REAL), REASON_LOW_PRECISION);
    close_case(c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tf32_is_not_f32_at_any_depth),
        cmocka_unit_test(a_variant_is_held_to_the_precision_that_it_states),
        cmocka_unit_test(each_operand_must_keep_the_stated_bits),
        cmocka_unit_test(every_product_has_witnesses),
        cmocka_unit_test(two_f16_parts_keep_22_bits_and_two_bfloat16_parts_do_not),
        cmocka_unit_test(a_very_low_precision_leaves_only_small_integers),
        cmocka_unit_test(f32_is_not_f64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
