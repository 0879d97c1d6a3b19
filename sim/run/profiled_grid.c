#include "sim/run/profiled_grid.h"

#include <string.h>

#include "sim/profile/counters.h"
#include "sim/run/block.h"

enum { PROBE_STEPS = 1 << 12, SPOT_CHECKS = 16 };

static uint64_t block_index(const Launch *launch, const unsigned place[3]) {
    return ((uint64_t)place[2] * launch->grid[1] + place[1]) * launch->grid[0] + place[0];
}

// Whether the block does more than return at once. It is stopped before its first access, so it changes nothing.
static bool has_work(Launch *launch, const unsigned place[3]) {
    launch->counts->is_probing = true;
    launch->step_limit = PROBE_STEPS;
    block_run(launch, block_index(launch, place));
    const bool works = launch->stopped;
    launch->stopped = launch->counts->is_probing = false;
    launch->steps = 0;
    return works;
}

// A grid is often larger than its output, and the blocks that have work then fill one corner of it.
static void find_working_corner(Launch *launch, unsigned corner[3]) {
    for (int axis = 0; axis < 3; axis++) {
        unsigned works = 0, idles = launch->grid[axis], place[3] = {0};
        for (place[axis] = idles - 1; idles - works > 1; place[axis] = works + (idles - works) / 2)
            *(has_work(launch, place) ? &works : &idles) = place[axis];
        corner[axis] = idles;
    }
    for (unsigned i = 0, place[3]; i < SPOT_CHECKS && volume(corner) < volume(launch->grid); i++) {
        unflatten(spread_block(i, volume(launch->grid)), launch->grid, place);
        if ((place[0] >= corner[0] || place[1] >= corner[1] || place[2] >= corner[2]) && has_work(launch, place))
            memcpy(corner, launch->grid, sizeof launch->grid);
    }
}

static bool are_coprime(uint64_t a, uint64_t b) {
    while (b) {
        const uint64_t remainder = a % b;
        a = b, b = remainder;
    }
    return a == 1;
}

// A profile needs a fair sample, and not the edges. A stride that shares no factor with the count gives one, and comes
// to every block if the steps last. Each kernel gets an eighth of them, however many the earlier ones took.
void profile_blocks(Launch *launch) {
    KernelCounts *counts = launch->counts;
    const uint64_t steps = launch->device->settings.steps, spent = launch->device->report.steps;
    const uint64_t least = counts->blocks_run ? 0 : steps / 8, budget = spent + least < steps ? steps - spent : least;
    unsigned corner[3], place[3];
    find_working_corner(launch, corner);
    const uint64_t count = volume(corner);
    uint64_t stride = spread_block(1, count), index = 0;
    while (!are_coprime(count, stride)) stride++;
    counts->blocks += count;
    if (counts->launches == 1) counts->first.working_blocks = (double)count;
    launch->step_limit = budget + steps / 2;
    for (uint64_t i = 0; i < count && !launch->stopped && launch->steps + (i ? launch->steps / i : 0) < budget; i++) {
        unflatten(index, corner, place);
        block_run(launch, block_index(launch, place));
        launch->steps += WARP_START_STEPS * (uint64_t)launch->warp_count;
        counts->blocks_run++;
        index = (index + stride) % count;
    }
    counts->is_cut |= launch->stopped;
}
