#include "sim/run/step.h"

#include <string.h>

#include "sim/checkers/undefined.h"
#include "sim/instructions/control.h"
#include "sim/profile/counters.h"

static void keep(Register *to, const Register *from, bool wide, Lanes lanes, bool all) {
    if (all && wide)
        memcpy(to->wide, from->wide, sizeof to->wide);
    else if (all)
        memcpy(to->narrow, from->narrow, sizeof to->narrow);
    else if (wide)
        FOR_LANES (lane, lanes) to->wide[lane] = from->wide[lane];
    else
        FOR_LANES (lane, lanes) to->narrow[lane] = from->narrow[lane];
}

// Only a first output can be wide.
static inline void compute(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    enum { MOST_OPERANDS = 4 };
    Register results[MAX_OUTPUTS];
    const Register *sources[MAX_INPUTS];
    Lanes tagged = 0;
    for (unsigned i = 0; i < MOST_OPERANDS || i < in->input_count; i++) {
        sources[i] = &warp->registers[in->inputs[i]];
        tagged |= warp->marks[in->inputs[i]].tagged;
    }
    in->compute(in, results, sources);
    tagged &= lanes;
    if (tagged) undefined_propagate(launch, warp, in, tagged);
    for (unsigned i = 0; i < in->output_count; i++) {
        Marks *marks = &warp->marks[in->outputs[i]];
        marks->tagged &= ~lanes | tagged;
        marks->unset &= ~lanes;
        keep(&warp->registers[in->outputs[i]], &results[i], i == 0 && in->wide_outputs, lanes, lanes == warp->alive);
    }
}

static inline void step(Launch *launch, Warp *warp) {
    const Instruction *in = &launch->kernel->code.items[warp->pc++];
    Lanes lanes = warp->active;
    warp->steps++;
    launch->steps++;
    if (launch->counts) count_step(launch, warp, in);
    if (in->guard != REGISTER_ZERO) {
        if (warp->marks[in->guard].tagged & lanes)
            undefined_check(launch, warp, in, in->guard, lanes, FINDING_UNDEFINED_BRANCH);
        const Lanes holds = lanes_where(&warp->registers[in->guard]);
        lanes &= in->guard_negated ? ~holds : holds;
        if (!lanes) return;
    }
    if (in->compute)
        compute(launch, warp, in, lanes);
    else
        in->execute(launch, warp, in, lanes);
}

void warp_run(Launch *launch, Warp *warp) {
    warp->yields = false;
    while (!warp->yields && !launch->stopped) {
        warp_reschedule(warp);
        if (!warp->active && !release_warp_syncs(launch, warp)) return;
        while (warp->active && warp->pc < warp->rejoin) step(launch, warp);
    }
}
