#include "sim/machine/warp.h"

void unflatten(uint64_t index, const unsigned size[3], unsigned place[3]) {
    for (int axis = 0; axis < 3; index /= size[axis++]) place[axis] = (unsigned)(index % size[axis]);
}

void warp_reschedule(Warp *warp) {
    FOR_LANES (lane, warp->active) warp->pcs[lane] = warp->pc;
    const Lanes ready = warp->alive & ~warp->at_barrier & ~warp->at_sync;
    if (!(ready & ~warp->deferred)) warp->deferred = 0;
    warp->active = 0;
    warp->pc = warp->rejoin = UINT32_MAX;
    FOR_LANES (lane, ready & ~warp->deferred) {
        const uint32_t pc = warp->pcs[lane];
        if (pc < warp->pc) warp->rejoin = warp->pc, warp->pc = pc, warp->active = 0;
        if (pc == warp->pc) warp->active |= lane_bit(lane);
        if (pc > warp->pc && pc < warp->rejoin) warp->rejoin = pc;
    }
}

void warp_jump(Warp *warp, Lanes lanes, uint32_t pc) {
    FOR_LANES (lane, lanes) warp->pcs[lane] = pc;
    warp->active &= ~lanes;
    warp->rejoin = 0;
}

Lanes warp_gather(Warp *warp, Lanes lanes, Lanes members) {
    const uint32_t here = warp->pc - 1;
    FOR_LANES (lane, warp->at_sync)
        if (warp->pcs[lane] == here) lanes |= lane_bit(lane), members |= warp->awaited[lane];
    if (members & warp->alive & ~lanes) {
        FOR_LANES (lane, lanes) warp->awaited[lane] = members;
        warp->at_sync |= lanes;
        warp_jump(warp, lanes, here);
        return 0;
    }
    warp->at_sync &= ~lanes;
    warp->active |= lanes;
    return lanes;
}

void launch_stop(Launch *launch, SimFault fault) {
    if (!launch->device->report.fault) launch->device->report.fault = fault;
    launch->stopped = true;
    for (unsigned i = 0; i < launch->warp_count; i++) launch->warps[i].alive = launch->warps[i].rejoin = 0;
}

void check_launch_steps(Launch *launch) {
    if (launch->stopped || launch->steps <= launch->step_limit) return;
    launch->device->report.too_large |= !launch->counts;
    launch_stop(launch, SIM_NO_FAULT);
}

void launch_unsupported(Launch *launch, const char *what) {
    if (!launch->stopped) launch->device->report.unsupported = short_text("%s", what);
    launch_stop(launch, SIM_NO_FAULT);
}

// With the bits in a table, the compiler can do this in a few vector instructions.
Lanes lanes_where(const Register *predicate) {
#define FOUR(n) 1u << (n), 2u << (n), 4u << (n), 8u << (n)
    static const Lanes bits[WARP_SIZE] = {FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28)};
#undef FOUR
    Lanes lanes = 0;
    FOR_ALL_LANES (lane) lanes |= predicate->narrow[lane] & bits[lane];
    return lanes;
}
