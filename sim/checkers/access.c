#include "sim/checkers/access.h"

#include "sim/checkers/findings.h"
#include "sim/checkers/undefined.h"

void access_locate(Launch *launch, Warp *warp, Access *access, unsigned operand) {
    const Instruction *in = access->instruction;
    const Register *base = &warp->registers[in->inputs[operand]];
    const uint64_t offset = (uint64_t)in->offsets[operand];
    if (in->wide_inputs >> operand & 1)
        FOR_ALL_LANES (lane) access->addresses[lane] = base->wide[lane] + offset;
    else
        FOR_ALL_LANES (lane) access->addresses[lane] = (uint32_t)(base->narrow[lane] + offset);
    if (warp->marks[in->inputs[operand]].tagged & access->lanes)
        undefined_check(launch, warp, in, in->inputs[operand], access->lanes, FINDING_UNDEFINED_ADDRESS);
}

Region *access_region(const Launch *launch, Space space, uint64_t address) {
    const bool shared = address < SHARED_END;
    if (space != SPACE_GENERIC && shared != (space == SPACE_SHARED)) return NULL;
    Region *variable = regions_nearest(&launch->regions, address, (shared ? SHARED_GAP : REGION_GAP) / 2);
    return variable ? variable : regions_nearest(&launch->device->memory.regions, address, REGION_GAP / 2);
}

static void report(Launch *launch, const Warp *warp, const Access *access, FindingKind kind, const Region *region,
                   unsigned lane) {
    Finding finding = {kind, site_of(launch, access->instruction, warp->first_thread + lane, access->kind)};
    finding.place = place_of(region, access->addresses[lane], access->bytes);
    if (!region) finding.place.space = access->space;
    finding_add(&launch->device->report, finding);
}

static void report_outside(Launch *launch, const Warp *warp, const Access *access, const AccessPart *part) {
    if (finding_is_new(launch, FINDING_OUT_OF_BOUNDS, access->instruction))
        report(launch, warp, access, FINDING_OUT_OF_BOUNDS, part->region, first_lane(part->outside));
    Finding *finding = finding_at(launch, FINDING_OUT_OF_BOUNDS, access->instruction);
    FOR_LANES (lane, finding ? part->outside : 0) {
        const int64_t offset = (int64_t)(access->addresses[lane] - part->region->base);
        if (part->region->base == finding->place.base && offset > finding->last_offset) finding->last_offset = offset;
        unsigned thread[3];
        unflatten(warp->first_thread + lane, launch->block_size, thread);
        for (int axis = 0; axis < 2; axis++) {
            const uint64_t place = (uint64_t)launch->block[axis] * launch->block_size[axis] + thread[axis];
            if (place > finding->furthest[axis]) finding->furthest[axis] = place;
        }
    }
}

// The usual case: every lane is inside the region that this instruction used last, and aligned. The loop has no branch,
// so that it becomes vector code.
static bool take_all(const Access *access, Region *region, AccessPart *part) {
    if (!region || region->size < access->bytes) return false;
    const uint64_t base = region->base, last = region->size - access->bytes;
    uint64_t beyond = 0, low_bits = 0;
    FOR_ALL_LANES (lane) {
        const uint64_t offset = access->addresses[lane] - base;
        beyond |= offset | (last - offset);
        low_bits |= access->addresses[lane];
        part->offsets[lane] = (uint32_t)offset;
    }
    part->region = region;
    part->inside = access->lanes;
    return !(beyond >> 63) && low_bits % access->bytes == 0;
}

static bool take_some(Launch *launch, const Warp *warp, const Access *access, AccessPart *part) {
    const unsigned first = first_lane(access->lanes);
    Region *region = part->region = access_region(launch, access->space, access->addresses[first]);
    part->inside = 0;
    if (!region) {
        report(launch, warp, access, FINDING_BAD_ADDRESS, NULL, first);
        launch_stop(launch, SIM_BAD_ADDRESS);
        return false;
    }
    FOR_LANES (lane, access->lanes) {
        const uint64_t address = access->addresses[lane];
        if (address % access->bytes) {
            report(launch, warp, access, FINDING_MISALIGNED, access_region(launch, access->space, address), lane);
            launch_stop(launch, SIM_MISALIGNED);
            return false;
        }
        part->offsets[lane] = (uint32_t)(address - region->base);
        if (region_holds(region, address, access->bytes))
            part->inside |= lane_bit(lane);
        else if (access_region(launch, access->space, address) == region)
            part->outside |= lane_bit(lane);
    }
    if (part->outside) report_outside(launch, warp, access, part);
    return true;
}

bool access_next(Launch *launch, const Warp *warp, Access *access, AccessPart *part) {
    if (!access->lanes || launch->stopped) return false;
    Region **last_used = &launch->last_used[access->instruction - launch->kernel->code.items];
    part->outside = 0;
    if (!take_all(access, *last_used, part) && !take_some(launch, warp, access, part)) return false;
    *last_used = part->region;
    access->lanes &= ~(part->inside | part->outside);
    if (part->region->space != SPACE_PARAM)
        launch->device->report.accesses += (unsigned)__builtin_popcount(part->inside | part->outside);
    if (part->region->is_folded)
        FOR_ALL_LANES (lane) part->offsets[lane] %= FOLDED_BYTES;
    if (part->region->copies > 1)
        FOR_ALL_LANES (lane) part->offsets[lane] += (warp->first_thread + lane) * (uint32_t)part->region->size;
    return true;
}
