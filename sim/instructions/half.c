// f16 and bf16 arithmetic, on single numbers and on pairs. It is done in doubles, and rounded once.
#include "sim/instructions/form.h"
#include "sim/machine/formats.h"

static unsigned count_halves(PtxType type) { return ptx_types[type].half ? 2 : 1; }

static double input_value(const Instruction *in, PtxType type, const Register *from, unsigned lane, unsigned half) {
    const double value = float_value(from->narrow[lane] >> 16 * half, type);
    return in->flushes ? flush(value, type) : value;
}

static void apply(const Instruction *in, Register *restrict d, const Register *const *s,
                  double (*operation)(double a, double b, double c)) {
    const PtxType type = in->types[0];
    FOR_ALL_LANES (lane) {
        d->narrow[lane] = 0;
        for (unsigned half = 0; half < count_halves(type); half++) {
            double x[3];
            for (unsigned i = 0; i < 3; i++) x[i] = input_value(in, type, s[i], lane, half);
            double value = float_value(float_bits(operation(x[0], x[1], x[2]), type, false), type);
            if (in->flushes) value = flush(value, type);
            d->narrow[lane] |= (uint32_t)float_bits(in->saturates ? saturate(value) : value, type, false) << 16 * half;
        }
    }
}

#define OPERATION(name, expression)                                                                                    \
    static double name##_value(double a, double b, double c) { return (void)b, (void)c, (expression); }                \
    static void name(const Instruction *in, Register *restrict d, const Register *const *s) {                          \
        apply(in, d, s, name##_value);                                                                                 \
    }

// The product is exact. If the sum is not, it is rounded to odd, so that the later rounding to 16 bits is not a double
// rounding.
static double fused(double a, double b, double c) {
    const double product = a * b, sum = product + c,
                 lost = fabs(product) > fabs(c) ? c - (sum - product) : product - (sum - c);
    return isfinite(sum) && lost != 0 && float_bits(sum, PTX_F64, false) % 2 == 0
               ? nextafter(sum, lost * (double)INFINITY)
               : sum;
}

OPERATION(half_add, a + b)
OPERATION(half_sub, a - b)
OPERATION(half_mul, a *b)
OPERATION(half_fma, fused(a, b, c))
OPERATION(half_fma_relu, isnan(fused(a, b, c)) ? (double)NAN : maximum(fused(a, b, c), 0))
OPERATION(half_neg, -a)
OPERATION(half_abs, fabs(a))
OPERATION(half_min, minimum(a, b))
OPERATION(half_max, maximum(a, b))
OPERATION(half_ex2, exp2(a))
OPERATION(half_tanh, tanh(a))

static bool holds(const Instruction *in, PtxType type, const Register *const *s, unsigned lane, unsigned half) {
    const double a = input_value(in, type, s[0], lane, half), b = input_value(in, type, s[1], lane, half);
    return compare(in->comparison, a<b, a == b, a> b);
}

// For a pair, the second output is about the high halves.
static void half_setp(const Instruction *in, Register *restrict d, const Register *const *s) {
    FOR_ALL_LANES (lane)
        for (unsigned half = 0; half < count_halves(in->types[0]); half++)
            d[half].narrow[lane] = truth(holds(in, in->types[0], s, lane, half));
}

// The first type is the result's: 1 if that is a float, or else all ones, in each half for which the comparison holds.
static void set(const Instruction *in, Register *restrict d, const Register *const *s) {
    const PtxType result = in->types[0], type = in->types[1];
    const uint32_t yes = ptx_is_float(result)
                             ? (uint32_t)float_bits(1, result, false)
                             : UINT32_MAX >> (ptx_types[type].half || ptx_types[result].bytes == 2 ? 16 : 0);
    FOR_ALL_LANES (lane) {
        d->narrow[lane] = 0;
        for (unsigned half = 0; half < count_halves(type); half++)
            d->narrow[lane] |= holds(in, type, s, lane, half) ? yes << 16 * half : 0;
    }
}

static bool has_no_logic(const Instruction *in) { return !in->logic; }
static bool compares_narrow_floats(const Instruction *in) {
    return !in->logic && ptx_is_float(in->types[1]) && in->types[1] != PTX_F64;
}

#define HALVES(name) [PTX_F16] = (name), [PTX_F16X2] = (name), [PTX_BF16] = (name), [PTX_BF16X2] = (name)

const Form half_forms[] = {
    {"add", {HALVES(half_add)}},
    {"sub", {HALVES(half_sub)}},
    {"mul", {HALVES(half_mul)}},
    {"fma", {HALVES(half_fma)}},
    {"fma.relu", {HALVES(half_fma_relu)}},
    {"neg", {HALVES(half_neg)}},
    {"abs", {HALVES(half_abs)}},
    {"min", {HALVES(half_min)}},
    {"max", {HALVES(half_max)}},
    {"ex2", {HALVES(half_ex2)}},
    {"tanh", {HALVES(half_tanh)}},
    {"setp", {HALVES(half_setp)}, .accepts = has_no_logic},
    {"set", .compute = set, .accepts = compares_narrow_floats},
    {0},
};
