// The verifier passes right answers however they were summed, and catches small faults in large outputs.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/verify/fixture.h"
#include "bench/verify/verify.h"
#include "core/list.h"
#include "core/type_facts.h"
#include "tests/unit.h"

typedef struct {
    ThreadTeam team;
    Fixture fixture;
    Problem problem;
    char note[256];
} Case;

static Case *open_case(Op op, Type type, Shape shape, uint32_t seed) {
    Case *c = calloc(1, sizeof *c);
    c->team = available_threads();
    c->problem = (Problem){op, type, shape};
    assert_true(fixture_make(&c->fixture, &c->team, c->problem, seed));
    return c;
}

static void close_case(Case *c) {
    fixture_free(&c->fixture);
    free(c);
}

static Reason judge(Case *c, InputsKind kind) {
    Findings findings = {0};
    verify_output(&c->fixture.inputs[kind], &c->fixture.sampled[kind], c->fixture.got, &findings);
    return findings_explain(&findings, c->problem, c->note, sizeof c->note);
}

static float keep_bits(float value, int bits) {
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    const uint32_t unit = 1u << (24 - bits);
    word = (word + unit / 2) & ~(unit - 1);
    memcpy(&value, &word, sizeof word);
    return value;
}

// A narrow type's operands are rounded to `bits`, and its running sums to `sum_bits`.
static void multiply_narrow(Case *c, InputsKind kind, int bits, int sum_bits) {
    const Shape s = c->problem.shape;
    const Type type = c->problem.type;
    const void *a = c->fixture.inputs[kind].data[OPERAND_FIRST], *b = c->fixture.inputs[kind].data[OPERAND_SECOND];
    for (size_t at = 0; at < s.m * s.n; at++) {
        float sum = 0;
        for (size_t p = 0; p < s.k; p++) {
            const float left = (float)value_at(type, a, at / s.n * s.k + p);
            const float right = (float)value_at(type, b, p * s.n + at % s.n);
            sum = keep_bits(sum + keep_bits(left, bits) * keep_bits(right, bits), sum_bits);
        }
        put_value(type, c->fixture.got, at, sum);
    }
}

// Sums one term at a time, which is the least accurate order, with f32 operands rounded to `bits`.
static void multiply(Case *c, InputsKind kind, int bits) {
    if (type_is_narrow(c->problem.type)) {
        multiply_narrow(c, kind, bits, 24);
        return;
    }
    const Shape s = c->problem.shape;
    const void *a = c->fixture.inputs[kind].data[OPERAND_FIRST], *b = c->fixture.inputs[kind].data[OPERAND_SECOND];
    void *out = memset(c->fixture.got, 0, problem_operand_bytes(c->problem, OPERAND_OUT));
    for (size_t i = 0; i < s.m; i++) {
        for (size_t p = 0; p < s.k; p++) {
            for (size_t j = 0, at = i * s.n, ip = i * s.k + p, pj = p * s.n; j < s.n; j++, at++, pj++) {
                if (c->problem.type == TYPE_F32)
                    ((float *)out)[at] +=
                        keep_bits(((const float *)a)[ip], bits) * keep_bits(((const float *)b)[pj], bits);
                else if (c->problem.type == TYPE_F64)
                    ((double *)out)[at] += ((const double *)a)[ip] * ((const double *)b)[pj];
                else
                    ((uint32_t *)out)[at] += ((const uint32_t *)a)[ip] * ((const uint32_t *)b)[pj];
            }
        }
    }
}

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

TEST(every_product_has_probes) {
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

TEST(every_f16_converts_both_ways_and_ties_go_to_even) {
    assert_true(half_value(0x3c00) == 1 && half_value(0xfbff) == -65504 && half_value(1) == 0x1p-24f);
    assert_true(isinf(half_value(half_nearest(65520))) && isnan(half_value(half_nearest(NAN))));
    for (int half = 0; half < HALF_INFINITY - 1; half++) {
        const float value = half_value((Half)half), middle = (value + half_value((Half)(half + 1))) / 2;
        assert_int_equal(half_nearest(-value), half | HALF_SIGN);
        assert_int_equal(half_nearest(middle), half + half % 2);
        assert_int_equal(half_nearest(nextafterf(middle, INFINITY)), half + 1);
    }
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

TEST(every_bf16_converts_both_ways_and_ties_go_to_even) {
    enum { SIGN = 0x8000, LARGEST = 0x7f7f };
    assert_true(bfloat_value(0x3f80) == 1 && bfloat_value(0xc315) == -149 && bfloat_value(1) == 0x1p-133f);
    assert_true(isinf(bfloat_value(bfloat_nearest(0x1.ffp127f))) && isnan(bfloat_value(bfloat_nearest(NAN))));
    for (int bits = 0; bits < LARGEST; bits++) {
        const float value = bfloat_value((Bfloat)bits), middle = value + (bfloat_value((Bfloat)(bits + 1)) - value) / 2;
        assert_int_equal(bfloat_nearest(-value), bits | SIGN);
        assert_int_equal(bfloat_nearest(middle), bits + bits % 2);
        assert_int_equal(bfloat_nearest(nextafterf(middle, INFINITY)), bits + 1);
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
        cmocka_unit_test(right_answers_pass_at_any_shape),
        cmocka_unit_test(a_lone_output_passes_with_any_seed),
        cmocka_unit_test(one_wrong_element_in_4096_squared_is_found),
        cmocka_unit_test(errors_that_would_cancel_in_a_plain_sum_are_found),
        cmocka_unit_test(tf32_is_not_f32_at_any_depth),
        cmocka_unit_test(a_variant_is_held_to_the_precision_that_it_states),
        cmocka_unit_test(each_operand_must_keep_the_stated_bits),
        cmocka_unit_test(every_product_has_probes),
        cmocka_unit_test(two_f16_parts_keep_22_bits_and_two_bfloat16_parts_do_not),
        cmocka_unit_test(a_very_low_precision_leaves_only_small_integers),
        cmocka_unit_test(a_term_lost_from_a_long_sum_is_not_low_precision),
        cmocka_unit_test(f16_sums_rounded_every_16_terms_are_found),
        cmocka_unit_test(f16_is_summed_in_f32_from_all_of_its_bits),
        cmocka_unit_test(every_f16_converts_both_ways_and_ties_go_to_even),
        cmocka_unit_test(a_sum_kept_in_bf16_is_found_with_any_seed),
        cmocka_unit_test(bf16_sums_show_on_real_inputs_too),
        cmocka_unit_test(bf16_has_room_for_every_sum_beside_a_witness),
        cmocka_unit_test(every_bf16_converts_both_ways_and_ties_go_to_even),
        cmocka_unit_test(f32_is_not_f64),
        cmocka_unit_test(the_reference_computes_each_operation_as_documented),
        cmocka_unit_test(every_operation_has_its_last_element_checked),
        cmocka_unit_test(one_element_dropped_from_a_sum_of_2_to_the_26_is_found),
        cmocka_unit_test(a_flipped_filter_and_a_wrong_border_are_found),
        cmocka_unit_test(one_wrong_element_of_an_add_or_a_transpose_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
