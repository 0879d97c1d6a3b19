#include "sim/run/grid.h"

#include <string.h>

#include "sim/checkers/races.h"
#include "sim/run/block.h"

// Starting a warp costs about as much as so many steps.
enum { START_STEPS = 8, SPREAD_BLOCKS = 16 };

typedef LIST(uint64_t) BlockList;

static uint64_t count_blocks(const Launch *launch) {
    return (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2];
}

static bool has_block(const BlockList *list, uint64_t index) {
    FOR_EACH (other, list)
        if (*other == index) return true;
    return false;
}

static void run_once(Launch *launch, BlockList *done, uint64_t index) {
    if (launch->stopped || has_block(done, index)) return;
    APPEND(done, index);
    block_run(launch, index);
}

// Along each axis: the first two blocks, the last two and the middle one. Neighbours are the likeliest to race.
static unsigned sampled_place(unsigned length, unsigned choice) {
    const unsigned places[] = {0, 1, length / 2, length - 2, length - 1};
    return places[choice] < length ? places[choice] : 0;
}

static void run_edges(Launch *launch, BlockList *done) {
    enum { PLACES = 5 };
    const unsigned *grid = launch->grid;
    for (unsigned i = 0; i < PLACES * PLACES * PLACES; i++) {
        const uint64_t x = sampled_place(grid[0], i % PLACES), y = sampled_place(grid[1], i / PLACES % PLACES),
                       z = sampled_place(grid[2], i / PLACES / PLACES);
        run_once(launch, done, x + grid[0] * (y + grid[1] * z));
    }
}

// Multiples of the golden ratio spread evenly, and keep in step with no row's length.
static void run_spread(Launch *launch, BlockList *done) {
    for (unsigned i = 1; i <= SPREAD_BLOCKS; i++) {
        const double turns = i * 0.6180339887;
        run_once(launch, done, (uint64_t)((turns - (unsigned)turns) * (double)count_blocks(launch)));
    }
}

// The steps of the whole launch, going by the blocks that have run.
static double forecast(const Launch *launch, const BlockList *done) {
    return ((double)launch->steps / (double)done->count + START_STEPS * launch->warp_count) *
           (double)count_blocks(launch);
}

static void run_blocks(Launch *launch) {
    const SimSettings *settings = &launch->device->settings;
    const uint64_t count = count_blocks(launch);
    BlockList done = {0};
    run_once(launch, &done, settings->reverse ? count - 1 : 0);
    if (forecast(launch, &done) > (double)settings->checked_steps) {
        run_edges(launch, &done);
        run_spread(launch, &done);
    }
    launch->checks_races &= forecast(launch, &done) <= (double)settings->checked_steps;
    const bool affordable = done.count == count || forecast(launch, &done) <= (double)settings->steps;
    if (!affordable && !settings->may_sample && !launch->stopped) launch->device->report.too_large = true;
    for (uint64_t i = 0; affordable && i < count && !launch->stopped; i++) {
        const uint64_t index = settings->reverse ? count - 1 - i : i;
        if (!has_block(&done, index)) block_run(launch, index);
        check_launch_steps(launch);
    }
    launch->device->report.sampled |= !affordable && !launch->stopped;
    free(done.items);
}

void grid_run(Launch *launch, void *const *arguments) {
    SimReport *report = &launch->device->report;
    launch->threads = launch->block_size[0] * launch->block_size[1] * launch->block_size[2];
    launch->checks_races = launch->device->settings.checked_steps > 0;
    report->launches++;
    report->blocks += count_blocks(launch);
    if (blocks_open(launch)) {
        for (size_t i = 0; i < launch->kernel->functions.items[0].source->parameters; i++) {
            Region *parameter = launch->variables[i];
            memcpy(parameter->data, arguments[i], parameter->size);
            region_mark(parameter, 0, parameter->size, 0);
        }
        races_begin_launch(launch);
        run_blocks(launch);
    } else {
        report->too_large = true;
    }
    report->steps += launch->steps;
    blocks_close(launch);
}
