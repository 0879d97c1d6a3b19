#include "tests/verify/cases.h"

#include "core/type_facts.h"

Case *open_case(Op op, Type type, Shape shape, uint32_t seed) {
    Case *c = calloc(1, sizeof *c);
    c->team = available_threads();
    c->problem = (Problem){op, type, shape};
    assert_true(fixture_make(&c->fixture, &c->team, c->problem, seed));
    return c;
}

void close_case(Case *c) {
    fixture_free(&c->fixture);
    free(c);
}

Reason judge(Case *c, InputsKind kind) {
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

void multiply_narrow(Case *c, InputsKind kind, int bits, int sum_bits) {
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

void multiply(Case *c, InputsKind kind, int bits) {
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
