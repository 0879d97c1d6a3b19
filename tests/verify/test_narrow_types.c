// A product in f16 or bf16 must keep its sums in f32.
#include "tests/verify/cases.h"

// This is what a tensor core does when it is given f16 sums.
TEST(f16_sums_rounded_every_16_terms_are_found) {
    static const Shape shapes[] = {{1, 1, 17}, {64, 64, 128}, {64, 64, 512}, {2, 2, 100000}};
    for (const Shape *s = shapes; s < shapes + COUNT(shapes); s++) {
        Case *c = open_case(OP_GEMM, TYPE_F16, *s, 1);
        const Inputs *inputs = &c->fixture.inputs[INPUTS_EXACT];
        const Half *a = inputs->data[OPERAND_FIRST], *b = inputs->data[OPERAND_SECOND];
        for (size_t at = 0; at < s->m * s->n; at++) {
            float sum = 0;
            for (size_t p = 0; p < s->k; p++) {
                sum += half_value(a[at / s->n * s->k + p]) * half_value(b[p * s->n + at % s->n]);
                if (p % 16 == 15) sum = half_value(half_nearest(sum));
            }
            ((Half *)c->fixture.got)[at] = half_nearest(sum);
        }
        assert_int_equal(judge(c, INPUTS_EXACT), REASON_NOT_FINITE);
        close_case(c);
    }
}

TEST(f16_is_summed_in_f32_from_all_of_its_bits) {
    Case *c = open_case(OP_GEMM, TYPE_F16, (Shape){32, 32, 512}, 1);
    multiply_narrow(c, INPUTS_REAL, 11, 11);
    assert_int_equal(judge(c, INPUTS_REAL), REASON_LOW_PRECISION);
    multiply_narrow(c, INPUTS_EXACT, 8, 24);
    assert_int_equal(judge(c, INPUTS_EXACT), REASON_MISMATCH);
    multiply_narrow(c, INPUTS_REAL, 11, 24);
    ((Half *)c->fixture.got)[33] = (Half)POISON;
    assert_int_equal(judge(c, INPUTS_REAL), REASON_UNWRITTEN);
    close_case(c);
}

// Split-K with f32 sums in each split, which are then rounded to bf16 or not. The splits are added from the last.
static void multiply_in_splits(Case *c, size_t depth, bool rounded) {
    const Shape s = c->problem.shape;
    const Inputs *inputs = &c->fixture.inputs[INPUTS_EXACT];
    const Bfloat *a = inputs->data[OPERAND_FIRST], *b = inputs->data[OPERAND_SECOND];
    for (size_t at = 0; at < s.m * s.n; at++) {
        float total = 0, sum = 0;
        for (size_t p = s.k; p-- > 0;) {
            sum += bfloat_value(a[at / s.n * s.k + p]) * bfloat_value(b[p * s.n + at % s.n]);
            if (p % depth == 0) total += rounded ? bfloat_value(bfloat_nearest(sum)) : sum, sum = 0;
        }
        ((Bfloat *)c->fixture.got)[at] = bfloat_nearest(total);
    }
}

TEST(a_sum_kept_in_bf16_is_found_with_any_seed) {
    static const Shape shapes[] = {{1, 1, 2}, {1, 1, 17}, {9, 7, 128}, {9, 7, 512}, {2, 2, 20000}};
    for (uint32_t seed = 0; seed < 40; seed++) {
        for (const Shape *s = shapes; s < shapes + COUNT(shapes); s++) {
            Case *c = open_case(OP_GEMM, TYPE_BF16, *s, seed);
            multiply_narrow(c, INPUTS_EXACT, 8, 8);
            assert_int_equal(judge(c, INPUTS_EXACT), REASON_MISMATCH);
            for (size_t depth = 1; depth < s->k; depth *= 16) {
                multiply_in_splits(c, depth, false);
                assert_int_equal(judge(c, INPUTS_EXACT), REASON_NONE);
                multiply_in_splits(c, depth, true);
                assert_int_equal(judge(c, INPUTS_EXACT), REASON_MISMATCH);
            }
            close_case(c);
        }
    }
}

TEST(bf16_sums_show_on_real_inputs_too) {
    Case *c = open_case(OP_GEMM, TYPE_BF16, (Shape){32, 32, 200}, 1);
    multiply_narrow(c, INPUTS_REAL, 8, 8);
    assert_int_equal(judge(c, INPUTS_REAL), REASON_LOW_PRECISION);
    multiply_narrow(c, INPUTS_REAL, 8, 24);
    ((Bfloat *)c->fixture.got)[33] = (Bfloat)POISON;
    assert_int_equal(judge(c, INPUTS_REAL), REASON_UNWRITTEN);
    close_case(c);
}

// The first row and column have a witness in each sum, and so the least room.
TEST(bf16_has_room_for_every_sum_beside_a_witness) {
    static const Shape shapes[] = {{1, 30000, 256}, {30000, 1, 256}, {1, 3000, 3000}, {3000, 1, 3000}};
    for (const Shape *s = shapes; s < shapes + COUNT(shapes); s++) {
        Case *c = open_case(OP_GEMM, TYPE_BF16, *s, 1);
        multiply(c, INPUTS_EXACT, 24);
        assert_int_equal(judge(c, INPUTS_EXACT), REASON_NONE);
        close_case(c);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(f16_sums_rounded_every_16_terms_are_found),
        cmocka_unit_test(f16_is_summed_in_f32_from_all_of_its_bits),
        cmocka_unit_test(a_sum_kept_in_bf16_is_found_with_any_seed),
        cmocka_unit_test(bf16_sums_show_on_real_inputs_too),
        cmocka_unit_test(bf16_has_room_for_every_sum_beside_a_witness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
