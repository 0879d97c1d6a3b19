#include "sim/run/grid.h"

#include <string.h>

#include "sim/checkers/races.h"
#include "sim/run/block.h"
#include "sim/run/profiled_grid.h"

enum { SPREAD_BLOCKS = 16, CORNER_PLACES = 2, EDGE_PLACES = 5 };

typedef LIST(uint64_t) BlockList;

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

// Along each axis, the first block and the last; then their neighbours, which are the likeliest to race with them; and
// the middle one. A sample has the corners, and as many of the others as it can afford.
static void run_edges(Launch *launch, BlockList *done, unsigned choices) {
    const unsigned *grid = launch->grid;
    for (unsigned i = 0; i < choices * choices * choices; i++) {
        uint64_t index = 0;
        for (unsigned axis = 3, rest = i; axis-- > 0; rest /= choices) {
            const unsigned length = grid[axis], places[] = {0, length - 1, 1, length - 2, length / 2};
            index = index * length + (places[rest % choices] < length ? places[rest % choices] : 0);
        }
        if (choices == CORNER_PLACES || launch->steps < launch->device->settings.sample_steps)
            run_once(launch, done, index);
    }
}

static void run_spread(Launch *launch, BlockList *done) {
    for (unsigned i = 1; i <= SPREAD_BLOCKS && launch->steps < launch->device->settings.sample_steps; i++)
        run_once(launch, done, spread_block(i, volume(launch->grid)));
}

// The steps of the whole launch, going by the blocks that have run.
static double forecast(const Launch *launch, const BlockList *done) {
    return ((double)launch->steps / (double)done->count + WARP_START_STEPS * launch->warp_count) *
           (double)volume(launch->grid);
}

static void run_blocks(Launch *launch) {
    const SimSettings *settings = &launch->device->settings;
    const uint64_t count = volume(launch->grid);
    BlockList done = {0};
    launch->step_limit = 4 * settings->steps; // a forecast may be low, and a sample has its corners whatever they cost
    run_once(launch, &done, settings->reverse ? count - 1 : 0);
    if (forecast(launch, &done) > (double)settings->sample_steps) {
        run_edges(launch, &done, CORNER_PLACES);
        run_edges(launch, &done, EDGE_PLACES);
        run_spread(launch, &done);
    }
    launch->checks_races &= forecast(launch, &done) <= (double)settings->sample_steps;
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
    launch->threads = (unsigned)volume(launch->block_size);
    launch->checks_races = launch->device->settings.checks_races;
    report->launches++;
    report->blocks += volume(launch->grid);
    if (blocks_open(launch)) {
        for (size_t i = 0; i < launch->kernel->functions.items[0].source->parameters; i++) {
            Region *parameter = launch->variables[i];
            memcpy(parameter->data, arguments[i], parameter->size);
            region_mark(parameter, 0, parameter->size, 0);
        }
        races_begin_launch(launch);
        (launch->counts ? profile_blocks : run_blocks)(launch);
    } else {
        report->too_large = true;
    }
    report->steps += launch->steps;
    blocks_close(launch);
}
