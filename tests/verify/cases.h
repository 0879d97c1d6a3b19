// A problem with its inputs, and ways to fill its output for the verifier to judge.
#pragma once

#include "bench/verify/fixture.h"
#include "bench/verify/verify.h"
#include "core/list.h"
#include "tests/unit.h"

typedef struct {
    ThreadTeam team;
    Fixture fixture;
    Problem problem;
    char note[256];
} Case;

Case *open_case(Op op, Type type, Shape shape, uint32_t seed);
void close_case(Case *c);

// The verifier's reason against the output, with its note left in the case.
Reason judge(Case *c, InputsKind kind);

// A gemm that sums one term at a time, which is the least accurate order, with f32 operands rounded to `bits`.
void multiply(Case *c, InputsKind kind, int bits);

// The same in a narrow type, whose operands are rounded to `bits`, and its running sums to `sum_bits`.
void multiply_narrow(Case *c, InputsKind kind, int bits, int sum_bits);
