// `cvt`, whose first type is the result's and whose second is the source's. A register may be wider than its type.
#include "sim/instructions/form.h"
#include "sim/machine/formats.h"

static uint64_t largest_of(PtxType type) {
    return zero_extend(UINT64_MAX, ptx_types[type].bytes) >> ptx_types[type].is_signed;
}
static uint64_t smallest_of(PtxType type) { return ptx_types[type].is_signed ? ~largest_of(type) : 0; }

static uint64_t clamp(uint64_t value, PtxType from, PtxType to) {
    if (ptx_types[from].is_signed && (int64_t)value < 0)
        return (int64_t)value < (int64_t)smallest_of(to) ? smallest_of(to) : value;
    return value > largest_of(to) ? largest_of(to) : value;
}

static void integer_to_integer(const Instruction *in, Register *restrict d, const Register *const *s) {
    const PtxType to = in->types[0], from = in->types[1];
    const bool wide = in->wide_inputs & 1;
    FOR_ALL_LANES (lane) d->wide[lane] = extend(lane_read(s[0], wide, lane), from);
    if (in->saturates)
        FOR_ALL_LANES (lane) d->wide[lane] = clamp(d->wide[lane], from, to);
    if (ptx_types[to].bytes < 8)
        FOR_ALL_LANES (lane) d->narrow[lane] = (uint32_t)(d->wide[lane] = extend(d->wide[lane], to));
}

// It saturates. A NaN gives 0, or only the top bit if either type has 64.
static uint64_t to_integer(double value, PtxType from, PtxType to) {
    if (isnan(value))
        return from == PTX_F64 || ptx_types[to].bytes == 8 ? UINT64_C(1) << (8 * ptx_types[to].bytes - 1) : 0;
    if (value >= ldexp(1, 8 * (int)ptx_types[to].bytes - ptx_types[to].is_signed)) return largest_of(to);
    if (value <= (double)(int64_t)smallest_of(to)) return smallest_of(to);
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

// For a narrower result, the bits that a double cannot hold are folded into one, so that it is rounded only once.
static double integer_value(uint64_t bits, PtxType from, PtxType to) {
    const bool negative = ptx_types[from].is_signed && (int64_t)bits < 0;
    uint64_t magnitude = negative ? -bits : bits;
    if (to != PTX_F64 && magnitude >> 53 && magnitude % 2048) magnitude = (magnitude & ~UINT64_C(2047)) | 2048;
    return negative ? (double)(int64_t)-magnitude : (double)magnitude;
}

static uint64_t convert(const Instruction *in, uint64_t bits) {
    const PtxType to = in->types[0], from = in->types[1];
    double value = ptx_is_float(from) ? float_value(bits, from) : integer_value(extend(bits, from), from, to);
    if (in->flushes && from == PTX_F32) value = flush(value, from);
    if (in->to_integer) value = rint(value);
    if (!ptx_is_float(to)) return extend(to_integer(value, from, to), to);
    if (to == PTX_TF32 && isnan(value)) return bits & ~UINT64_C(0x1fff); // which may leave an infinity
    if (in->saturates) value = saturate(value);
    const uint64_t result = float_bits(value, to, in->rounding == ROUND_AWAY);
    return in->flushes && to == PTX_F32 ? float_bits(flush(float_value(result, to), to), to, false) : result;
}

// A pair is made from two inputs, the first of which is the high half.
static void cvt(const Instruction *in, Register *restrict d, const Register *const *s) {
    if (!ptx_is_float(in->types[0]) && !ptx_is_float(in->types[1])) {
        integer_to_integer(in, d, s);
        return;
    }
    if (in->rounding) set_rounding(in->rounding);
    FOR_ALL_LANES (lane) {
        d->wide[lane] = convert(in, lane_read(s[0], in->wide_inputs & 1, lane));
        if (ptx_types[in->types[0]].half) d->wide[lane] = d->wide[lane] << 16 | convert(in, s[1]->narrow[lane]);
        d->narrow[lane] = (uint32_t)d->wide[lane];
    }
    if (in->rounding) set_rounding(ROUND_NEAREST);
}

const Form conversion_forms[] = {{"cvt", .compute = cvt}, {0}};
