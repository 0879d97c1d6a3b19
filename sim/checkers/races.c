// Each word of memory has a shadow: its last write, and two of the reads since. A clock ticks whenever something orders
// threads, so an access's time tells which launch, block and stretch between barriers it was in.
#include "sim/checkers/races.h"

#include "sim/checkers/findings.h"

typedef struct {
    uint32_t time;
    unsigned thread : 10, pc : 19;
    unsigned is_atomic : 1;
    unsigned is_silent : 1;  // the write changed nothing, so no reader can tell whether it came first
    unsigned is_several : 1; // other threads made the same write
} Stamp;

// Two readers are enough: at least one of them is another thread than a later writer.
typedef struct {
    Stamp write, first_read, other_read;
} Shadow;

static uint32_t tick(Launch *launch) { return ++launch->device->time; }

static BlockRecord *this_block(const Launch *launch) { return &launch->blocks.items[launch->blocks.count - 1]; }

void races_begin_launch(Launch *launch) {
    if (launch->device->time > UINT32_MAX / 2) { // a launch cannot tick as often as this
        FOR_EACH (region, &launch->device->memory.regions) (*region)->shadow_size = 0;
        launch->device->time = 0;
    }
    launch->start = tick(launch);
}

void races_begin_block(Launch *launch, uint64_t index) {
    launch->barrier_time = tick(launch);
    launch->acquired = false;
    if (launch->checks_races) APPEND(&launch->blocks, (BlockRecord){launch->barrier_time, .index = index});
}

void races_barrier(Launch *launch) { launch->barrier_time = tick(launch); }

void races_sync_warp(Launch *launch, Warp *warp, Lanes lanes) {
    const uint32_t now = tick(launch);
    if (!(warp->alive & ~lanes)) {
        warp->all_synced = now;
        return;
    }
    FOR_LANES (lane, lanes)
        FOR_LANES (other, lanes) warp->synced[lane][other] = now;
}

void races_fence(Launch *launch) {
    if (launch->checks_races) this_block(launch)->fenced = tick(launch);
}

static const BlockRecord *block_at(const Launch *launch, uint32_t time) {
    size_t low = 0, high = launch->blocks.count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (launch->blocks.items[middle].start <= time)
            low = middle;
        else
            high = middle;
    }
    return &launch->blocks.items[low];
}

typedef struct {
    Launch *launch;
    const Warp *warp;
    const Access *access;
    const Region *region;
    uint32_t others_from, block_start; // earlier blocks' accesses that matter have times between these
    uint32_t barrier_time;
} RaceCheck;

// Whether an access is ordered before all that any thread of the block does now.
static inline bool is_past(const RaceCheck *check, uint32_t time) {
    return time - check->block_start < check->barrier_time - check->block_start || time < check->others_from;
}

static inline bool is_own(const RaceCheck *check, const Stamp *stamp, unsigned thread) {
    return stamp->thread == thread && stamp->time >= check->block_start && !stamp->is_several;
}

static bool is_ordered(const RaceCheck *check, Stamp stamp, Stamp now) {
    if (is_past(check, stamp.time) || is_own(check, &stamp, now.thread) || (stamp.is_atomic && now.is_atomic))
        return true;
    const Warp *warp = check->warp;
    if (stamp.time >= check->block_start && stamp.thread / WARP_SIZE == now.thread / WARP_SIZE &&
        (stamp.time < warp->all_synced || stamp.time < warp->synced[now.thread % WARP_SIZE][stamp.thread % WARP_SIZE]))
        return true;
    return check->launch->acquired && (stamp.is_atomic || stamp.time < block_at(check->launch, stamp.time)->released);
}

static void report(const RaceCheck *check, Stamp earlier, AccessKind earlier_kind, Stamp now) {
    Launch *launch = check->launch;
    const Access *access = check->access;
    if (!finding_is_new(launch, FINDING_RACE, access->instruction)) return;
    Finding finding = {FINDING_RACE, site_of(launch, access->instruction, now.thread, access->kind),
                       site_of(launch, &launch->kernel->code.items[earlier.pc], earlier.thread, earlier_kind),
                       place_of(check->region, access->addresses[now.thread % WARP_SIZE], access->bytes)};
    unflatten(block_at(launch, earlier.time)->index, launch->grid, finding.other.block);
    finding_add(&launch->device->report, finding);
}

static void check_against_write(const RaceCheck *check, const Shadow *shadow, Stamp now) {
    if (now.is_atomic && shadow->write.is_atomic && !is_past(check, shadow->write.time) &&
        check->launch->kernel->has_fence)
        check->launch->acquired = true;
    if (!is_ordered(check, shadow->write, now))
        report(check, shadow->write, shadow->write.is_atomic ? ACCESS_ATOMIC : ACCESS_STORE, now);
}

// Most of a kernel's accesses are reads, so this works on a copy of the check, which can stay in registers.
static inline void check_reads(const RaceCheck *shared, Shadow *shadow, unsigned words, const Stamp *now) {
    const RaceCheck check = *shared;
    const unsigned thread = now->thread;
    for (const Shadow *end = shadow + words; shadow < end; shadow++) {
        if (!is_past(&check, shadow->write.time) && !shadow->write.is_silent) check_against_write(shared, shadow, *now);
        if (is_past(&check, shadow->first_read.time))
            shadow->first_read = *now;
        else if (!is_own(&check, &shadow->first_read, thread))
            shadow->other_read = *now;
    }
}

// Leaves out each lane that reads the same address as the two before it, since one of those has any race that it has.
static Lanes distinct_readers(const AccessPart *part) {
    Register repeats;
    repeats.narrow[0] = 0;
    for (unsigned lane = 1; lane < WARP_SIZE; lane++)
        repeats.narrow[lane] = -(part->offsets[lane] == part->offsets[lane - 1]);
    const Lanes repeated = lanes_where(&repeats) & part->inside << 1;
    return part->inside & ~(repeated & repeated << 1);
}

static void check_write(const RaceCheck *check, Shadow *shadow, Stamp now) {
    const Stamp last = shadow->write;
    if (!now.is_silent) {
        check_against_write(check, shadow, now);
        if (!is_ordered(check, shadow->first_read, now)) report(check, shadow->first_read, ACCESS_LOAD, now);
        if (!is_ordered(check, shadow->other_read, now)) report(check, shadow->other_read, ACCESS_LOAD, now);
    } else if (is_own(check, &last, now.thread) && !is_past(check, last.time)) {
        return; // the thread's earlier write stands
    }
    now.is_several = (now.is_silent || now.is_atomic) && !is_ordered(check, last, (Stamp){.thread = now.thread});
    shadow->write = now;
}

// Stamps from earlier launches are all in the past, so the shadow is never cleared, even if its words change size.
static Shadow *shadow_of(Region *region, unsigned word) {
    const size_t needed = region->size / word + 1;
    if (region->shadow_size < needed) {
        free(region->shadow);
        region->shadow = allocate(needed, sizeof(Shadow));
        region->shadow_size = needed;
    }
    return region->shadow;
}

void races_check(Launch *launch, const Warp *warp, const Access *access, const AccessPart *part, Lanes unchanged) {
    Region *region = part->region;
    const bool global = region->space == SPACE_GLOBAL;
    if (!launch->checks_races || (!global && region->space != SPACE_SHARED)) return;
    const Kernel *kernel = launch->kernel;
    const Instruction *in = access->instruction;
    BlockRecord *block = this_block(launch);
    const RaceCheck check = {
        launch, warp, access, region, global ? launch->start : block->start, block->start, launch->barrier_time};

    // A volatile flag in global memory serves as an atomic where the kernel has fences to go with it.
    const bool is_atomic = access->kind == ACCESS_ATOMIC || (in->is_volatile && global && kernel->has_fence);
    if (is_atomic && access->kind != ACCESS_LOAD) block->released = block->fenced;
    Stamp now = {launch->device->time, .pc = (unsigned)(in - kernel->code.items) % MAX_INSTRUCTIONS,
                 .is_atomic = is_atomic};
    const unsigned shift = (unsigned)__builtin_ctz(kernel->narrowest_access),
                   words = (access->bytes - 1) / kernel->narrowest_access + 1;
    Shadow *shadows = shadow_of(region, kernel->narrowest_access);
    if (access->kind == ACCESS_LOAD) {
        FOR_LANES (lane, distinct_readers(part)) {
            now.thread = (warp->first_thread + lane) % SIM_BLOCK_THREADS;
            check_reads(&check, shadows + (part->offsets[lane] >> shift), words, &now);
        }
        return;
    }
    FOR_LANES (lane, part->inside) {
        now.thread = (warp->first_thread + lane) % SIM_BLOCK_THREADS;
        now.is_silent = unchanged >> lane & 1;
        for (unsigned i = 0; i < words; i++) check_write(&check, shadows + (part->offsets[lane] >> shift) + i, now);
    }
}
