// Branches, exits and barriers.
#include "sim/instructions/control.h"

#include <string.h>

#include "sim/checkers/findings.h"
#include "sim/checkers/races.h"
#include "sim/checkers/undefined.h"
#include "sim/instructions/form.h"

static void stop_at(Launch *launch, const Warp *warp, const Instruction *in, FindingKind kind, SimFault fault) {
    finding_add(&launch->device->report,
                (Finding){kind, site_of(launch, in, warp->first_thread + first_lane(warp->active), ACCESS_NONE)});
    launch_stop(launch, fault);
}

// Blocks run one after another, so a block that polls memory may be waiting for one that has not started.
void check_steps(Launch *launch, const Warp *warp, const Instruction *in) {
    const SimSettings *settings = &launch->device->settings;
    const bool one_block = volume(launch->grid) == 1;
    if (warp->steps > settings->warp_steps && warp->polled && !one_block) {
        launch_unsupported(launch, "a block that waits for another block");
    } else if (warp->steps > settings->warp_steps) {
        stop_at(launch, warp, in, FINDING_ENDLESS, SIM_HANG);
    }
    check_launch_steps(launch);
}

static void note_leaving(Launch *launch, const Warp *warp, const Instruction *in, Lanes lanes) {
    if (strcmp(launch->kernel->code.items[in->target].opcode, "ret") != 0) return;
    launch->left_by = in;
    launch->leaver = warp->first_thread + first_lane(lanes);
}

// A loop that polls memory lets the other lanes and warps run, since it may be waiting for one of them.
static void bra(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    const bool loops = in->target < warp->pc;
    if (in->target + 1 == warp->pc) stop_at(launch, warp, in, FINDING_ENDLESS, SIM_HANG);
    if (!loops && !launch->left_by) note_leaving(launch, warp, in, lanes);
    if (loops) check_steps(launch, warp, in);
    if (loops && warp->polled) warp->deferred |= lanes, warp->yields = true, warp->polled = false;
    if (lanes == warp->active && !warp->yields)
        warp->pc = in->target;
    else
        warp_jump(warp, lanes, in->target);
}

static void brx(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    undefined_check(launch, warp, in, in->inputs[0], lanes, FINDING_UNDEFINED_BRANCH);
    check_steps(launch, warp, in);
    FOR_LANES (lane, lanes) {
        const uint64_t index = input_at(warp, in, 0, lane);
        if (index >= in->target_count) {
            launch_unsupported(launch, in->opcode);
            return;
        }
        warp_jump(warp, lane_bit(lane), launch->kernel->lists.items[in->target + index]);
    }
}

void exit_lanes(Warp *warp, Lanes lanes) {
    warp->alive &= ~lanes;
    warp_jump(warp, lanes, 0);
}

static void exit_thread(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    (void)launch, (void)in;
    exit_lanes(warp, lanes);
}

static void trap(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    (void)lanes;
    stop_at(launch, warp, in, FINDING_TRAP, SIM_TRAP);
}

// One tick of the clock for each step.
static void read_clock(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    FOR_LANES (lane, lanes) lane_write(warp, in->outputs[0], lane, launch->steps, 0);
}

// `bar` must be one and the same instruction for the whole block, and `barrier` need not.
typedef enum { BARRIER_ANYWHERE, BARRIER_PLAIN, BARRIER_COUNT, BARRIER_AND, BARRIER_OR } BarrierKind;

// The lanes stay at the instruction until release_barrier moves them on.
static void barrier(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    const bool gives_threads = in->input_count > (in->variant >= BARRIER_COUNT ? 2 : 1);
    if (gives_threads && input_at(warp, in, 1, first_lane(lanes)) < launch->threads)
        launch_unsupported(launch, "a barrier for part of a block");
    warp->at_barrier |= lanes;
    warp_jump(warp, lanes, warp->pc - 1);
}

static const Instruction *waiting_at(const Launch *launch, const Warp *warp, unsigned lane) {
    return &launch->kernel->code.items[warp->pcs[lane]];
}

static void report_barriers(Launch *launch, const Warp *a, unsigned a_lane, const Warp *b, unsigned b_lane) {
    const Instruction *in = waiting_at(launch, a, a_lane);
    if (!finding_is_new(launch, FINDING_BARRIER, in)) return;
    finding_add(&launch->device->report,
                (Finding){FINDING_BARRIER, site_of(launch, in, a->first_thread + a_lane, ACCESS_NONE),
                          site_of(launch, waiting_at(launch, b, b_lane), b->first_thread + b_lane, ACCESS_NONE)});
}

Lanes gather_members(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    Lanes members = 0;
    FOR_LANES (lane, lanes) members |= members_of(warp, in, lane);
    lanes = warp_gather(warp, lanes, members);
    if (lanes) races_sync_warp(launch, warp, lanes);
    return lanes;
}

static void sync_warp(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    gather_members(launch, warp, in, lanes);
}

// Lanes that have exited are no longer waited for, and __syncwarp meets any other __syncwarp.
bool release_warp_syncs(Launch *launch, Warp *warp) {
    FOR_LANES (lane, warp->at_sync) {
        const bool anywhere = waiting_at(launch, warp, lane)->execute == sync_warp;
        Lanes met = 0;
        FOR_LANES (other, warp->at_sync)
            if (anywhere ? waiting_at(launch, warp, other)->execute == sync_warp : warp->pcs[other] == warp->pcs[lane])
                met |= lane_bit(other);
        if (warp->awaited[lane] & warp->alive & ~met) continue;
        if (anywhere) {
            met &= warp->awaited[lane] | lane_bit(lane);
            races_sync_warp(launch, warp, met);
            FOR_LANES (other, met) warp->pcs[other]++;
        }
        warp->at_sync &= ~met;
        return true;
    }
    if (!warp->at_sync) return false;
    const unsigned lane = first_lane(warp->at_sync);
    if (warp->awaited[lane] & warp->at_barrier) {
        report_barriers(launch, warp, lane, warp, first_lane(warp->awaited[lane] & warp->at_barrier));
        launch_stop(launch, SIM_HANG);
    } else {
        launch_unsupported(launch, "a warp's lanes that meet at different instructions");
    }
    return false;
}

static bool votes_yes(const Warp *warp, const Instruction *in, unsigned lane) {
    const unsigned last = in->input_count ? in->input_count - 1u : 0;
    return (warp->registers[in->inputs[last]].narrow[lane] != 0) != (in->negated_inputs >> last & 1);
}

// Threads that have exited count as having arrived.
bool release_barrier(Launch *launch) {
    const Warp *first = NULL;
    unsigned arrived = 0, yes_votes = 0;
    for (const Warp *warp = launch->warps; warp < launch->warps + launch->warp_count; warp++) {
        FOR_LANES (lane, warp->at_barrier) {
            if (!first) first = warp;
            const Instruction *in = waiting_at(launch, warp, lane);
            if (in != waiting_at(launch, first, first_lane(first->at_barrier)) && in->variant != BARRIER_ANYWHERE)
                report_barriers(launch, first, first_lane(first->at_barrier), warp, lane);
            arrived++;
            yes_votes += in->variant >= BARRIER_COUNT && votes_yes(warp, in, lane);
        }
    }
    for (Warp *warp = launch->warps; warp < launch->warps + launch->warp_count; warp++) {
        FOR_LANES (lane, warp->at_barrier) {
            const Instruction *in = waiting_at(launch, warp, lane);
            if (in->variant >= BARRIER_COUNT)
                lane_write(warp, in->outputs[0], lane,
                           in->variant == BARRIER_COUNT
                               ? yes_votes
                               : truth(in->variant == BARRIER_AND ? yes_votes == arrived : yes_votes > 0),
                           0);
            warp->pcs[lane]++;
        }
        warp->at_barrier = 0;
    }
    Site *early_exit = &launch->device->report.early_exit;
    if (arrived > 0 && arrived < launch->threads && launch->left_by && !early_exit->source.line)
        *early_exit = site_of(launch, launch->left_by, launch->leaver, ACCESS_NONE);
    races_barrier(launch);
    return arrived > 0;
}

const Form control_forms[] = {
    {"bra", .execute = bra, .operands = OPERANDS_LABEL},
    {"brx.idx", .execute = brx, .operands = OPERANDS_JUMP_TABLE},
    {"exit", .execute = exit_thread, .no_output = true},
    {"trap", .execute = trap, .no_output = true},
    {"mov.clock", .execute = read_clock},
    {"bar.warp.sync", .execute = sync_warp, .no_output = true},
    {"bar.sync", .execute = barrier, .variant = BARRIER_PLAIN, .no_output = true},
    {"barrier.sync", .execute = barrier, .variant = BARRIER_ANYWHERE, .no_output = true},
    {"bar.red.popc", .execute = barrier, .variant = BARRIER_COUNT},
    {"bar.red.and", .execute = barrier, .variant = BARRIER_AND},
    {"bar.red.or", .execute = barrier, .variant = BARRIER_OR},
    {0},
};
