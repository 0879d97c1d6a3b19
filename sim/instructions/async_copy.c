// `cp.async`. The data may arrive at any time from the copy to its wait, so the destination is written at both: first
// with an undefined value, and then with the data.
#include <string.h>

#include "sim/checkers/undefined.h"
#include "sim/instructions/form.h"
#include "sim/instructions/memory.h"
#include "sim/profile/counters.h"

// The fourth operand is a count of bytes to read, or a predicate that says to read none. Zeros fill the rest.
static unsigned source_bytes(const Warp *warp, const Instruction *in, unsigned lane, unsigned bytes) {
    const uint32_t given = warp->registers[in->inputs[3]].narrow[lane];
    if (in->input_count < 4) return bytes;
    if (in->predicate_inputs >> 3 & 1) return (given != 0) != (in->negated_inputs >> 3 & 1) ? 0 : bytes;
    return given < bytes ? given : bytes;
}

// Reads `bytes` of the source, from `skip`, for some lanes.
static void read_source(Launch *launch, Warp *warp, PendingCopy *copy, Lanes lanes, unsigned skip, unsigned bytes) {
    const unsigned words = (bytes + 3) / 4;
    Access access;
    access_begin(&access, copy->instruction, ACCESS_LOAD, SPACE_GLOBAL, bytes, lanes);
    access_locate(launch, warp, &access, 1);
    FOR_LANES (lane, lanes) access.addresses[lane] += skip;
    memory_load(launch, warp, &access, scratch_registers, words, PTX_B32, false);
    for (unsigned i = 0; i < words; i++) {
        FOR_LANES (lane, lanes) {
            const Tag tag = undefined_tag(launch, warp, copy->instruction, scratch_registers[i], lane);
            copy->words[skip / 4 + i][lane] |= warp->registers[scratch_registers[i]].narrow[lane] << 8 * (skip % 4);
            if (tag) copy->tags[skip / 4 + i][lane] = tag;
        }
    }
}

static void write_destination(Launch *launch, Warp *warp, const PendingCopy *copy, Lanes lanes) {
    Access access;
    access_begin(&access, copy->instruction, ACCESS_STORE, SPACE_SHARED, copy->bytes, lanes);
    memcpy(access.addresses, copy->addresses, sizeof access.addresses);
    memory_store(launch, warp, &access, scratch_registers, copy->bytes / 4, 0);
}

static void start_copy(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    PendingCopy copy = {in, lanes, warp->registers[in->inputs[2]].narrow[first_lane(lanes)]};
    if (copy.bytes != 4 && copy.bytes != 8 && copy.bytes != 16) {
        launch_unsupported(launch, in->opcode);
        return;
    }
    Lanes whole = 0, reading = 0;
    FOR_LANES (lane, lanes) {
        const unsigned bytes = source_bytes(warp, in, lane, copy.bytes);
        if (bytes == copy.bytes) whole |= lane_bit(lane);
        if (bytes > 0) reading |= lane_bit(lane);
        for (unsigned i = 0; bytes < copy.bytes && i < bytes; i++)
            read_source(launch, warp, &copy, lane_bit(lane), i, 1);
    }
    read_source(launch, warp, &copy, whole, 0, copy.bytes);

    Access source, destination;
    access_begin(&source, in, ACCESS_LOAD, SPACE_GLOBAL, copy.bytes, reading);
    access_locate(launch, warp, &source, 1);
    count_access(launch, warp, &source);
    access_begin(&destination, in, ACCESS_STORE, SPACE_SHARED, copy.bytes, lanes);
    access_locate(launch, warp, &destination, 0);
    count_access(launch, warp, &destination);
    memcpy(copy.addresses, destination.addresses, sizeof copy.addresses);
    memcpy(copy.groups, warp->committed, sizeof copy.groups);
    const unsigned first = first_lane(lanes);
    const Region *region = regions_nearest(&launch->regions, copy.addresses[first], 0);
    const Tag in_flight =
        undefined_origin(launch, in, warp->first_thread + first, region, copy.addresses[first], copy.bytes);
    for (unsigned i = 0; i < copy.bytes / 4; i++)
        FOR_LANES (lane, lanes) lane_write(warp, scratch_registers[i], lane, STRAY_BITS, in_flight);
    write_destination(launch, warp, &copy, lanes);
    APPEND(&warp->copies, copy);
}

static void commit_group(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    (void)launch, (void)in;
    FOR_LANES (lane, lanes) warp->committed[lane]++;
}

// The operand is how many of the latest groups may still be on their way.
static void wait_group(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    const uint32_t latest = warp->registers[in->inputs[0]].narrow[first_lane(lanes)];
    size_t kept = 0;
    FOR_EACH (copy, &warp->copies) {
        Lanes due = 0;
        FOR_LANES (lane, copy->lanes & lanes)
            if (warp->committed[lane] - copy->groups[lane] > latest) due |= lane_bit(lane);
        for (unsigned i = 0; i < copy->bytes / 4; i++)
            FOR_LANES (lane, due)
                lane_write(warp, scratch_registers[i], lane, copy->words[i][lane], copy->tags[i][lane]);
        write_destination(launch, warp, copy, due);
        copy->lanes &= ~due;
        if (copy->lanes) warp->copies.items[kept++] = *copy;
    }
    warp->copies.count = kept;
}

static void wait_all(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    commit_group(launch, warp, in, lanes);
    wait_group(launch, warp, in, lanes);
}

const Form async_copy_forms[] = {
    {"cp.async", .execute = start_copy, .no_output = true},
    {"cp.async.commit_group", .execute = commit_group, .no_output = true},
    {"cp.async.wait_group", .execute = wait_group, .no_output = true},
    {"cp.async.wait_all", .execute = wait_all, .no_output = true},
    {0},
};
