// f32 and f64 arithmetic. It is the host's own, which follows the same standard.
#include "sim/instructions/float.h"

#include <tgmath.h>

#include "sim/instructions/form.h"
#include "sim/machine/formats.h"

// Without the hardware's instruction, each lane would call the C library.
#if defined(__x86_64__) && !defined(__clang__)
#define WITH_FMA_UNITS __attribute__((target_clones("fma", "default")))
#else
#define WITH_FMA_UNITS
#endif

// A GPU's f32 arithmetic gives only one NaN.
static inline void make_nans_canonical(Register *d) {
    FOR_ALL_LANES (lane)
        d->narrow[lane] = (int32_t)(d->narrow[lane] & INT32_MAX) > 0x7f800000 ? INT32_MAX : d->narrow[lane];
}

#define T float
#define VALUES f32
#define NAMED(name) name##_f32
#define WITH_FUNCTIONS 1
#include "sim/instructions/float.inc"

#define T double
#define VALUES f64
#define NAMED(name) name##_f64
#define WITH_FUNCTIONS 0
#include "sim/instructions/float.inc"

static void flush_register(Register *value) {
    FOR_ALL_LANES (lane) {
        if (!(value->narrow[lane] & 0x7f800000)) value->narrow[lane] &= 0x80000000;
        value->f64[lane] = flush(value->f64[lane], PTX_F64);
    }
}

// A result is flushed if it is subnormal before it is rounded.
static void flush_result(const Instruction *in, Register *restrict d, const Register *const *s) {
    Register truncated = *d;
    set_rounding(ROUND_ZERO);
    in->plain(in, &truncated, s);
    set_rounding(ROUND_NEAREST);
    FOR_ALL_LANES (lane)
        if (in->types[0] == PTX_F32 && !(truncated.narrow[lane] & 0x7f800000)) d->narrow[lane] &= 0x80000000;
    flush_register(d);
}

void compute_with_modifiers(const Instruction *in, Register *restrict d, const Register *const *s) {
    Register flushed[3];
    const Register *inputs[COUNT(flushed)];
    const bool compares = in->comparison; // its third input and its output are predicates
    for (unsigned i = 0; i < COUNT(flushed); i++) {
        flushed[i] = *s[i];
        if (in->flushes && !(compares && i == 2)) flush_register(&flushed[i]);
        inputs[i] = &flushed[i];
    }
    set_rounding(in->rounding);
    in->plain(in, d, inputs);
    set_rounding(ROUND_NEAREST);
    if (in->flushes && !compares) flush_result(in, d, inputs);

    if (in->saturates)
        FOR_ALL_LANES (lane) d->f32[lane] = (float)saturate((double)d->f32[lane]);
}

#define BOTH(name) [PTX_F32] = name##_f32, [PTX_F64] = name##_f64
#define CLASS(name) (1u << FP_##name)

const Form float_forms[] = {
    {"add", {BOTH(add)}},
    {"sub", {BOTH(sub)}},
    {"mul", {BOTH(mul)}},
    {"div", {BOTH(div)}},
    {"fma", {BOTH(fma)}},
    {"mad", {BOTH(fma)}},
    {"neg", {BOTH(neg)}},
    {"abs", {BOTH(abs)}},
    {"min", {BOTH(min)}},
    {"max", {BOTH(max)}},
    {"copysign", {BOTH(copysign)}},
    {"rcp", {BOTH(rcp)}},
    {"sqrt", {BOTH(sqrt)}},
    {"rsqrt", {BOTH(rsqrt)}},
    {"ex2", {[PTX_F32] = ex2_f32}},
    {"lg2", {[PTX_F32] = lg2_f32}},
    {"sin", {[PTX_F32] = sin_f32}},
    {"cos", {[PTX_F32] = cos_f32}},
    {"tanh", {[PTX_F32] = tanh_f32}},
    {"setp", {BOTH(setp)}},
    {"testp.finite", {BOTH(testp)}, .variant = CLASS(ZERO) | CLASS(SUBNORMAL) | CLASS(NORMAL)},
    {"testp.infinite", {BOTH(testp)}, .variant = CLASS(INFINITE)},
    {"testp.number", {BOTH(testp)}, .variant = ~CLASS(NAN)},
    {"testp.notanumber", {BOTH(testp)}, .variant = CLASS(NAN)},
    {"testp.normal", {BOTH(testp)}, .variant = CLASS(ZERO) | CLASS(NORMAL)},
    {"testp.subnormal", {BOTH(testp)}, .variant = CLASS(SUBNORMAL)},
    {0},
};
