// `atom`, which gives the old value, and `red`, which does not. The lanes take their turns in order.
#include <string.h>

#include "sim/checkers/races.h"
#include "sim/checkers/undefined.h"
#include "sim/instructions/form.h"
#include "sim/instructions/memory.h"
#include "sim/machine/formats.h"
#include "sim/profile/counters.h"
#include "sim/trace/graph.h"

typedef enum {
    ATOM_ADD,
    ATOM_MIN,
    ATOM_MAX,
    ATOM_INC,
    ATOM_DEC,
    ATOM_AND,
    ATOM_OR,
    ATOM_XOR,
    ATOM_EXCH,
    ATOM_CAS
} AtomicOperation;

// In global memory, an f32 sum flushes subnormal numbers.
static uint64_t float_sum(uint64_t a, uint64_t b, PtxType type, Space space) {
    const bool flushes = type == PTX_F32 && space == SPACE_GLOBAL;
    const double x = float_value(a, type), y = float_value(b, type);
    return float_bits(flushes ? flush(flush(x, type) + flush(y, type), type) : x + y, type, false);
}

static uint64_t combine(const Instruction *in, Space space, uint64_t old, uint64_t b, uint64_t c) {
    const PtxType type = in->types[0];
    if (ptx_types[type].half) return float_sum(old >> 16, b >> 16, type, space) << 16 | float_sum(old, b, type, space);
    if (ptx_is_float(type)) return float_sum(old, b, type, space);
    const bool less = ptx_types[type].is_signed ? (int64_t)old < (int64_t)b : old < b;
    switch ((AtomicOperation)in->variant) {
    case ATOM_ADD: return old + b;
    case ATOM_MIN: return less ? old : b;
    case ATOM_MAX: return less ? b : old;
    case ATOM_INC: return less ? old + 1 : 0;
    case ATOM_DEC: return old == 0 || old > b ? b : old - 1;
    case ATOM_AND: return old & b;
    case ATOM_OR: return old | b;
    case ATOM_XOR: return old ^ b;
    case ATOM_EXCH: return b;
    default: return old == b ? c : old;
    }
}

static void atom(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    const PtxType type = in->types[0];
    const unsigned bytes = ptx_types[type].bytes;
    Access access;
    access_begin(&access, in, ACCESS_ATOMIC, in->space, bytes, lanes);
    if (in->releases) races_fence(launch);
    access_locate(launch, warp, &access, 0);
    count_access(launch, warp, &access);
    for (AccessPart part; access_next(launch, warp, &access, &part);) {
        Region *region = part.region;
        races_check(launch, warp, &access, &part, 0);
        launch->device->report.blocks_interact |= region->space == SPACE_GLOBAL;
        FOR_LANES (lane, part.inside | part.outside) {
            const Tag old_tag = memory_tag(launch, warp, &access, &part, lane, 0, bytes);
            const Tag given = undefined_tag(launch, warp, in, in->inputs[in->variant == ATOM_CAS ? 2 : 1], lane);
            uint64_t old = 0;
            if (part.inside >> lane & 1) {
                memcpy(&old, region->data + part.offsets[lane], bytes);
                const uint64_t value = combine(in, region->space, extend(old, type),
                                               extend(input_at(warp, in, 1, lane), type), input_at(warp, in, 2, lane));
                memcpy(region->data + part.offsets[lane], &value, bytes);
                Tag tag = given || in->variant == ATOM_EXCH ? given : old_tag;
                if (tag && launch->device->tracer && in->variant == ATOM_ADD)
                    tag = trace_atomic_add(launch, in, (uint64_t[]){old, input_at(warp, in, 1, lane)},
                                           (Tag[]){old_tag, given});
                region_mark(region, part.offsets[lane], bytes, tag);
            }
            lane_write(warp, in->outputs[0], lane, old, old_tag);
        }
    }
    warp->polled = true;
}

#define ATOMIC(name, operation)                                                                                        \
    {"atom." name, .execute = atom, .variant = (operation)}, {                                                         \
        "red." name, .execute = atom, .variant = (operation), .no_output = true                                        \
    }

const Form atomic_forms[] = {
    ATOMIC("add", ATOM_ADD),
    ATOMIC("min", ATOM_MIN),
    ATOMIC("max", ATOM_MAX),
    ATOMIC("inc", ATOM_INC),
    ATOMIC("dec", ATOM_DEC),
    ATOMIC("and", ATOM_AND),
    ATOMIC("or", ATOM_OR),
    ATOMIC("xor", ATOM_XOR),
    ATOMIC("exch", ATOM_EXCH),
    ATOMIC("cas", ATOM_CAS),
    {0},
};
