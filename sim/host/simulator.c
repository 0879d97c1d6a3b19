// Opening and closing the simulator, and starting and ending a run.
#include "sim/host/state.h"
#include "sim/host_run.h"
#include "sim/profile/counters.h"
#include "sim/trace/graph.h"

// For a program that is linked to the simulator, and sets none.
static const SimSettings DEFAULT_SETTINGS = {.warp_steps = 1 << 28, .sample_steps = 1 << 30, .steps = 1 << 30};

Simulator *sim_open(void) {
    Simulator *simulator = allocate(1, sizeof *simulator);
    simulator->device.settings = DEFAULT_SETTINGS;
    return simulator;
}

void sim_close(Simulator *simulator) {
    counters_clear(&simulator->device);
    free(simulator->device.counts.items);
    FOR_EACH (module, &simulator->modules) module_free(*module);
    free(simulator->modules.items);
    free(simulator->device.origins.items);
    tracer_free(simulator->device.tracer);
    regions_free(&simulator->device.memory.regions);
    free(simulator);
}

SimFault sim_fault(const Simulator *simulator) { return simulator->device.report.fault; }
uint64_t sim_runs(const Simulator *simulator) { return simulator->runs; }
const SimReport *sim_report(const Simulator *simulator) { return &simulator->device.report; }

// An undefined value that an earlier run left in memory becomes one that nobody wrote.
void sim_begin(Simulator *simulator, SimSettings settings) {
    SimDevice *device = &simulator->device;
    FOR_EACH (region, &device->memory.regions) region_drop_tags(*region);
    tracer_free(device->tracer);
    device->tracer = NULL;
    counters_clear(device);
    lock_managed_memory(simulator, false);
    simulator->log = NULL;
    device->settings = settings;
    device->report = (SimReport){0};

    device->origins.count = 0;
    simulator->runs++;
}

void sim_run(Simulator *simulator, void (*code)(void *context), void *context) {
    jmp_buf way_out;
    simulator->way_out = &way_out;
    if (setjmp(way_out) == 0) code(context);
    simulator->way_out = NULL;
}

void simulator_abandon(Simulator *simulator) {
    const SimReport *report = &simulator->device.report;
    if (simulator->way_out) longjmp(*simulator->way_out, 1);
    if (!report->exited)
        fprintf(stderr, "the simulator cannot run %s\n",
                report->too_large ? "so large a launch" : report->unsupported.text);
    exit(report->exited ? report->exit_status : EXIT_MISSING);
}

void sim_unsupported(Simulator *simulator, const char *what) {
    simulator->device.report.unsupported = short_text("%s", what);
    simulator_abandon(simulator);
}

void sim_exit(Simulator *simulator, int status) {
    simulator->device.report.exited = true;
    simulator->device.report.exit_status = status;
    simulator_abandon(simulator);
}
