// Loads and stores.
#include "sim/instructions/memory.h"

#include <string.h>

#include "sim/checkers/races.h"
#include "sim/checkers/undefined.h"
#include "sim/instructions/form.h"
#include "sim/profile/counters.h"
#include "sim/trace/graph.h"

const uint32_t scratch_registers[4] = {REGISTER_SCRATCH, REGISTER_SCRATCH + 1, REGISTER_SCRATCH + 2,
                                       REGISTER_SCRATCH + 3};

// With a constant size, each of these is one instruction.
static inline uint64_t read_bytes(const uint8_t *from, unsigned bytes) {
    uint64_t value = 0;
    switch (bytes) {
    case 1: return *from;
    case 2: return memcpy(&value, from, 2), value;
    case 4: return memcpy(&value, from, 4), value;
    default: return memcpy(&value, from, 8), value;
    }
}

static inline bool is_written(const Region *region, size_t offset, unsigned bytes) {
    return !region->states ||
           read_bytes(region->states + offset, bytes) == zero_extend(UINT64_MAX / 255 * BYTE_WRITTEN, bytes);
}

Tag memory_tag(Launch *launch, const Warp *warp, const Access *access, const AccessPart *part, unsigned lane,
               unsigned skip, unsigned bytes) {
    Tag tag = 0;
    if (part->inside >> lane & 1 &&
        region_state(part->region, part->offsets[lane] + skip, bytes, &tag) != BYTE_UNWRITTEN)
        return tag && launch->device->tracer
                   ? trace_load(launch, access->instruction, part->region, part->offsets[lane] + skip, bytes, tag)
                   : tag;
    // A vector that is partly outside counts as a stray read as a whole.
    const bool inside = part->inside >> lane & 1;
    return undefined_origin(launch, access->instruction, warp->first_thread + lane, part->region,
                            access->addresses[lane] + (inside ? skip : 0), inside ? bytes : access->bytes);
}

// The usual case, found for a whole warp and all of a vector at once.
static bool is_all_written(const AccessPart *part, unsigned bytes) {
    const uint8_t *states = part->region->states;
    const uint64_t written = UINT64_MAX / 255 * BYTE_WRITTEN;
    uint64_t differences = 0;
    if (!states || part->inside != ALL_LANES) return !states;
    for (unsigned skip = 0; skip < bytes; skip += 8)
        FOR_ALL_LANES (lane) differences |= read_bytes(states + skip + part->offsets[lane], 8) ^ written;
    return zero_extend(differences, bytes < 8 ? bytes : 8) == 0;
}

// Returns the lanes that need a tag.
static inline Lanes gather(Register *restrict to, const AccessPart *part, unsigned skip, unsigned bytes, bool wide,
                           bool all_written) {
    const Region *region = part->region;
    const uint8_t *data = region->data + skip;
    Lanes undefined = part->outside;
    if (part->inside == ALL_LANES && !wide)
        FOR_ALL_LANES (lane) to->narrow[lane] = (uint32_t)read_bytes(data + part->offsets[lane], bytes);
    else
        FOR_LANES (lane, part->inside)
            to->narrow[lane] = (uint32_t)(to->wide[lane] = read_bytes(data + part->offsets[lane], bytes));
    FOR_LANES (lane, all_written ? 0 : part->inside)
        if (!is_written(region, part->offsets[lane] + skip, bytes)) undefined |= lane_bit(lane);
    return undefined;
}

void memory_load(Launch *launch, Warp *warp, Access *access, const uint32_t *registers, unsigned count, PtxType type,
                 bool wide) {
    const unsigned bytes = access->bytes / count;
    for (AccessPart part; access_next(launch, warp, access, &part);) {
        races_check(launch, warp, access, &part, 0);
        const bool all_written = is_all_written(&part, access->bytes);
        for (unsigned i = 0; i < count; i++) {
            Register *to = &warp->registers[registers[i]];
            const Lanes undefined = bytes == 4 ? gather(to, &part, i * bytes, 4, wide, all_written)
                                               : gather(to, &part, i * bytes, bytes, wide, all_written);
            FOR_LANES (lane, ptx_types[type].is_signed && (wide || bytes < 4) ? part.inside : 0)
                to->narrow[lane] = (uint32_t)(to->wide[lane] = sign_extend(lane_read(to, wide, lane), bytes));
            FOR_LANES (lane, part.outside) to->narrow[lane] = (uint32_t)(to->wide[lane] = STRAY_BITS);
            warp->marks[registers[i]].tagged &= ~part.inside;
            warp->marks[registers[i]].unset &= ~part.inside;
            FOR_LANES (lane, undefined)
                lane_tag(warp, registers[i], lane, memory_tag(launch, warp, access, &part, lane, i * bytes, bytes));
        }
    }
}

void memory_store(Launch *launch, Warp *warp, Access *access, const uint32_t *registers, unsigned count,
                  uint32_t wide) {
    const unsigned bytes = access->bytes / count;
    const bool traces = launch->device->tracer;
    for (AccessPart part; access_next(launch, warp, access, &part);) {
        Region *region = part.region;
        Lanes unchanged = part.inside;
        for (unsigned i = 0; i < count; i++) {
            const Lanes tagged = warp->marks[registers[i]].tagged;
            FOR_LANES (lane, part.inside) {
                const size_t offset = part.offsets[lane] + i * bytes;
                const uint64_t value =
                    zero_extend(lane_read(&warp->registers[registers[i]], wide >> i & 1, lane), bytes);
                const bool was_written = is_written(region, offset, bytes);
                if (read_bytes(region->data + offset, bytes) != value ||
                    (!was_written && region->states[offset] == BYTE_UNWRITTEN))
                    unchanged &= ~lane_bit(lane);
                if (bytes == 4)
                    memcpy(region->data + offset, &value, 4);
                else
                    memcpy(region->data + offset, &value, bytes);
                if (was_written && !(tagged >> lane & 1) && !traces) continue;
                const Tag tag = undefined_tag(launch, warp, access->instruction, registers[i], lane);
                region_mark(region, offset, bytes,
                            traces ? trace_store(launch, access->instruction, region, value, tag) : tag);
            }
        }
        races_check(launch, warp, access, &part, unchanged);
    }
}

static void ld(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    Access access;
    access_begin(&access, in, ACCESS_LOAD, in->space, in->output_count * ptx_types[in->types[0]].bytes, lanes);
    access_locate(launch, warp, &access, 0);
    count_access(launch, warp, &access);
    memory_load(launch, warp, &access, in->outputs, in->output_count, in->types[0], in->wide_outputs);
    warp->polled |= in->is_volatile;
}

// A warp yields before and after each store to shared memory, which keeps a block's warps in step as on a GPU.
static void st(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    if (in->space == SPACE_SHARED && !launch->device->settings.reverse && !launch->counts) {
        warp->yields = true;
        warp->rejoin = 0;
        warp->has_paused = !warp->has_paused;
        warp->pc -= warp->has_paused;
        if (warp->has_paused) return;
    }

    Access access;
    access_begin(&access, in, ACCESS_STORE, in->space, in->group_sizes[1] * ptx_types[in->types[0]].bytes, lanes);
    if (in->releases) races_fence(launch);
    access_locate(launch, warp, &access, 0);
    count_access(launch, warp, &access);
    memory_store(launch, warp, &access, in->inputs + 1, in->group_sizes[1], in->wide_inputs >> 1);
}

static bool moves_a_vector(const Instruction *in) {
    const unsigned count = in->output_count ? in->output_count : in->group_sizes[1];
    return (count == 1 || count == 2 || count == 4) && count * ptx_types[in->types[0]].bytes <= MAX_ACCESS_BYTES;
}

static void isspacep(const Instruction *in, Register *restrict d, const Register *const *s) {
    FOR_ALL_LANES (lane) {
        const uint64_t address = s[0]->wide[lane];
        const Space space = address >= SHARED_BASE && address < SHARED_END      ? SPACE_SHARED
                            : address >= VARIABLE_BASE && address < DEVICE_BASE ? SPACE_LOCAL
                                                                                : SPACE_GLOBAL;
        d->narrow[lane] = truth(space == in->space);
    }
}

static bool asks_of_writable_space(const Instruction *in) {
    return in->space != SPACE_CONSTANT && in->space != SPACE_PARAM;
}

static void fence(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    (void)warp, (void)in, (void)lanes;
    races_fence(launch);
}

static void nothing(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    (void)launch, (void)warp, (void)in, (void)lanes;
}

const Form memory_forms[] = {
    {"ld", .execute = ld, .accepts = moves_a_vector},
    {"ldu", .execute = ld, .accepts = moves_a_vector},
    {"st", .execute = st, .no_output = true, .accepts = moves_a_vector},
    {"isspacep", .compute = isspacep, .accepts = asks_of_writable_space},
    {"membar", .execute = fence, .no_output = true},
    {"fence", .execute = fence, .no_output = true},
    {"prefetch", .execute = nothing, .operands = OPERANDS_IGNORED},
    {"nanosleep", .execute = nothing, .no_output = true},
    {0},
};
