// Integer arithmetic, logic and comparison, and the moves that only copy bits.
#include <string.h>

#include "sim/instructions/form.h"

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 Uint128;

#define T int16_t
#define U uint16_t
#define Twice int32_t
#define LANES narrow
#define TWICE_LANES narrow
#define NAMED(name) name##_s16
#include "sim/instructions/integer.inc"

#define T uint16_t
#define U uint16_t
#define Twice uint32_t
#define LANES narrow
#define TWICE_LANES narrow
#define NAMED(name) name##_u16
#include "sim/instructions/integer.inc"

#define T int32_t
#define U uint32_t
#define Twice int64_t
#define LANES narrow
#define TWICE_LANES wide
#define NAMED(name) name##_s32
#include "sim/instructions/integer.inc"

#define T uint32_t
#define U uint32_t
#define Twice uint64_t
#define LANES narrow
#define TWICE_LANES wide
#define NAMED(name) name##_u32
#include "sim/instructions/integer.inc"

#define T int64_t
#define U uint64_t
#define Twice Int128
#define LANES wide
#define TWICE_LANES wide
#define NAMED(name) name##_s64
#include "sim/instructions/integer.inc"

#define T uint64_t
#define U uint64_t
#define Twice Uint128
#define LANES wide
#define TWICE_LANES wide
#define NAMED(name) name##_u64
#include "sim/instructions/integer.inc"

// Copies a register, or packs several into one, or unpacks one into several, from the low bits up.
static void mov(const Instruction *in, Register *restrict d, const Register *const *s) {
    const unsigned bytes = ptx_types[in->types[0]].bytes, inputs = in->input_count ? in->input_count : 1,
                   outputs = in->output_count;
    if (inputs == 1 && outputs == 1) {
        if (bytes == 8) memcpy(d->wide, s[0]->wide, sizeof d->wide);
        if (bytes < 8) memcpy(d->narrow, s[0]->narrow, sizeof d->narrow);
        return;
    }
    FOR_ALL_LANES (lane) {
        uint64_t value = 0;
        for (unsigned i = 0; i < inputs; i++)
            value |= zero_extend(lane_read(s[i], bytes / inputs == 8, lane), bytes / inputs) << 8 * bytes / inputs * i;
        d->wide[lane] = value;
        for (unsigned i = 0; i < outputs; i++)
            d[i].narrow[lane] = (uint32_t)zero_extend(value >> 8 * bytes / outputs * i, bytes / outputs);
    }
}

static bool divides_evenly(const Instruction *in) {
    return in->input_count <= ptx_types[in->types[0]].bytes && in->output_count <= ptx_types[in->types[0]].bytes;
}

// The rarer instructions are written once for all widths, for one lane. Their inputs are widened by their type, but for
// counts and positions, of which they take the low bits.
#define LANE_OPERATION(name)                                                                                           \
    static uint64_t name##_lane(const Instruction *in, unsigned bits, uint64_t a, uint64_t b, uint64_t c, uint64_t e); \
    static void name(const Instruction *in, Register *restrict d, const Register *const *s) {                          \
        FOR_ALL_LANES (lane) {                                                                                         \
            uint64_t x[4];                                                                                             \
            for (unsigned i = 0; i < 4; i++)                                                                           \
                x[i] = extend(lane_read(s[i], in->wide_inputs >> i & 1, lane), in->types[0]);                          \
            d->wide[lane] = name##_lane(in, 8 * ptx_types[in->types[0]].bytes, x[0], x[1], x[2], x[3]);                \
            d->narrow[lane] = (uint32_t)d->wide[lane];                                                                 \
        }                                                                                                              \
    }                                                                                                                  \
    static uint64_t name##_lane(UNUSED const Instruction *in, UNUSED unsigned bits, UNUSED uint64_t a,                 \
                                UNUSED uint64_t b, UNUSED uint64_t c, UNUSED uint64_t e)
#define UNUSED __attribute__((unused))

static unsigned leading_zeros(uint64_t value) { return value ? (unsigned)__builtin_clzll(value) : 64; }
static uint64_t low_bits(unsigned count) { return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX; }

LANE_OPERATION(popc) { return (unsigned)__builtin_popcountll(a); }
LANE_OPERATION(clz) { return leading_zeros(a) - (64 - bits); }

LANE_OPERATION(brev) {
    uint64_t reversed = 0;
    for (unsigned i = 0; i < bits; i++) reversed |= (a >> i & 1) << (bits - 1 - i);
    return reversed;
}

enum { FIND_POSITION, FIND_SHIFT };

// The highest bit that differs from the sign.
LANE_OPERATION(bfind) {
    const unsigned zeros = leading_zeros(ptx_types[in->types[0]].is_signed && a >> 63 ? ~a : a);
    return zeros == 64 ? UINT32_MAX : in->variant == FIND_SHIFT ? zeros - (64 - bits) : 63 - zeros;
}

LANE_OPERATION(bfe) {
    const unsigned start = b & 0xff, length = c & 0xff,
                   last = start + length - 1 < bits ? start + length - 1 : bits - 1;
    const uint64_t sign = length && ptx_types[in->types[0]].is_signed && a >> last & 1 ? UINT64_MAX : 0;
    const uint64_t mask = length && start < bits ? low_bits(last + 1 - start) : 0;
    return (a >> start % 64 & mask) | (sign & ~mask);
}

LANE_OPERATION(bfi) {
    const unsigned start = c & 0xff;
    const uint64_t mask = start < bits ? low_bits(e & 0xff) << start : 0;
    return (b & ~mask) | (a << start % 64 & mask);
}

// Each four bits of `c` choose one of the eight bytes, or with their top bit set, its sign.
LANE_OPERATION(prmt) {
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        const uint64_t selector = c >> 4 * i, byte = (b << 32 | a) >> 8 * (selector & 7) & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

// `e` is a truth table.
LANE_OPERATION(lop3) {
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (e >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

enum { FUNNEL_RIGHT = 1, FUNNEL_CLAMP = 2 };

LANE_OPERATION(shf) {
    const uint64_t count = in->variant & FUNNEL_CLAMP ? (c < 32 ? c : 32) : c % 32, both = b << 32 | a;
    return in->variant & FUNNEL_RIGHT ? both >> count : both << count >> 32;
}

static uint64_t low_24(const Instruction *in, uint64_t value) {
    return ptx_types[in->types[0]].is_signed ? sign_extend(value, 3) : zero_extend(value, 3);
}

// The variant is how far the product is shifted.
LANE_OPERATION(mad24) { return (low_24(in, a) * low_24(in, b) >> in->variant) + c; }

LANE_OPERATION(dp4a) {
    for (unsigned i = 0; i < 32; i += 8)
        c += extend(a >> i, in->types[0] == PTX_S32 ? PTX_S8 : PTX_U8) *
             extend(b >> i, in->types[1] == PTX_S32 ? PTX_S8 : PTX_U8);
    return c;
}

LANE_OPERATION(add_saturated) {
    const int64_t sum = (int64_t)(in->variant ? a - b : a + b);
    return (uint64_t)(sum < INT32_MIN ? INT32_MIN : sum > INT32_MAX ? INT32_MAX : sum);
}

typedef enum { CARRY_ADD, CARRY_SUB, CARRY_MAD_LO, CARRY_MAD_HI } CarryOperation;

// The carry comes after the other inputs, and is the zero register where the instruction takes none.
static void with_carry(const Instruction *in, Register *restrict d, const Register *const *s) {
    const PtxType type = in->types[0];
    const unsigned bytes = ptx_types[type].bytes;
    const bool multiplies = in->variant >= CARRY_MAD_LO;
    FOR_ALL_LANES (lane) {
        uint64_t x[3];
        for (unsigned i = 0; i < 3; i++) x[i] = extend(lane_read(s[i], bytes == 8, lane), type);
        const Uint128 product =
            ptx_types[type].is_signed ? (Uint128)((Int128)(int64_t)x[0] * (int64_t)x[1]) : (Uint128)x[0] * x[1];
        const Uint128 a = zero_extend(
            !multiplies ? x[0] : (uint64_t)(in->variant == CARRY_MAD_HI ? product >> 8 * bytes : product), bytes);
        const Uint128 b =
            (Uint128)zero_extend(x[multiplies ? 2 : 1], bytes) + (s[multiplies ? 3 : 2]->narrow[lane] & 1);
        const Uint128 result = in->variant == CARRY_SUB ? a - b : a + b;
        d[0].wide[lane] = (uint64_t)result;
        d[0].narrow[lane] = (uint32_t)result;
        d[1].narrow[lane] = (uint32_t)(d[1].wide[lane] = result >> 8 * bytes & 1);
    }
}

// clang-format off
#define INTEGERS(name) \
    [PTX_S16] = name##_s16, [PTX_U16] = name##_u16, [PTX_B16] = name##_u16, \
    [PTX_S32] = name##_s32, [PTX_U32] = name##_u32, [PTX_B32] = name##_u32, [PTX_PRED] = name##_u32, \
    [PTX_S64] = name##_s64, [PTX_U64] = name##_u64, [PTX_B64] = name##_u64

const Form integer_forms[] = {
    {"mov", .compute = mov, .accepts = divides_evenly},
    {"cvta", .compute = mov, .accepts = divides_evenly},
    {"cvta.to", .compute = mov, .accepts = divides_evenly},
    {"selp", {INTEGERS(selp), [PTX_F32] = selp_u32, [PTX_F64] = selp_u64}, .dependence = USES_SELECTED},
    {"setp", {INTEGERS(setp)}},

    {"add", {INTEGERS(add)}},
    {"sub", {INTEGERS(sub)}},
    {"neg", {INTEGERS(neg)}},
    {"abs", {INTEGERS(abs)}},
    {"min", {INTEGERS(min)}},
    {"max", {INTEGERS(max)}},
    {"sad", {INTEGERS(sad)}},
    {"div", {INTEGERS(div)}},
    {"rem", {INTEGERS(rem)}},
    {"mul.lo", {INTEGERS(mul_lo)}},
    {"mad.lo", {INTEGERS(mad_lo)}},
    {"mul.hi", {INTEGERS(mul_hi)}},
    {"mad.hi", {INTEGERS(mad_hi)}},
    {"mul.wide", {INTEGERS(mad_wide)}},
    {"mad.wide", {INTEGERS(mad_wide)}},
    {"mul24.lo", .compute = mad24},
    {"mad24.lo", .compute = mad24},
    {"mul24.hi", .compute = mad24, .variant = 16},
    {"mad24.hi", .compute = mad24, .variant = 16},
    {"dp4a", .compute = dp4a},
    {"add.sat", {[PTX_S32] = add_saturated}},
    {"sub.sat", {[PTX_S32] = add_saturated}, .variant = 1},

    {"add.cc", .compute = with_carry, .variant = CARRY_ADD, .gives_carry = true},
    {"addc", .compute = with_carry, .variant = CARRY_ADD, .takes_carry = true},
    {"addc.cc", .compute = with_carry, .variant = CARRY_ADD, .takes_carry = true, .gives_carry = true},
    {"sub.cc", .compute = with_carry, .variant = CARRY_SUB, .gives_carry = true},
    {"subc", .compute = with_carry, .variant = CARRY_SUB, .takes_carry = true},
    {"subc.cc", .compute = with_carry, .variant = CARRY_SUB, .takes_carry = true, .gives_carry = true},
    {"mad.lo.cc", .compute = with_carry, .variant = CARRY_MAD_LO, .gives_carry = true},
    {"madc.lo", .compute = with_carry, .variant = CARRY_MAD_LO, .takes_carry = true},
    {"madc.lo.cc", .compute = with_carry, .variant = CARRY_MAD_LO, .takes_carry = true, .gives_carry = true},
    {"mad.hi.cc", .compute = with_carry, .variant = CARRY_MAD_HI, .gives_carry = true},
    {"madc.hi", .compute = with_carry, .variant = CARRY_MAD_HI, .takes_carry = true},
    {"madc.hi.cc", .compute = with_carry, .variant = CARRY_MAD_HI, .takes_carry = true, .gives_carry = true},

    {"and", {INTEGERS(bit_and)}, .dependence = USES_AND},
    {"or", {INTEGERS(bit_or)}, .dependence = USES_OR},
    {"xor", {INTEGERS(bit_xor)}},
    {"not", {INTEGERS(bit_not)}},
    {"cnot", {INTEGERS(cnot)}},
    {"lop3", .compute = lop3},
    {"shl", {INTEGERS(shl)}},
    {"shr", {INTEGERS(shr)}},
    {"shf.l.wrap", .compute = shf},
    {"shf.r.wrap", .compute = shf, .variant = FUNNEL_RIGHT},
    {"shf.l.clamp", .compute = shf, .variant = FUNNEL_CLAMP},
    {"shf.r.clamp", .compute = shf, .variant = FUNNEL_RIGHT | FUNNEL_CLAMP},
    {"popc", .compute = popc},
    {"clz", .compute = clz},
    {"brev", .compute = brev},
    {"bfind", .compute = bfind, .variant = FIND_POSITION},
    {"bfind.shiftamt", .compute = bfind, .variant = FIND_SHIFT},
    {"bfe", .compute = bfe},
    {"bfi", .compute = bfi},
    {"prmt", .compute = prmt},
    {0},
};
// clang-format on
