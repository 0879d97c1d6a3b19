// OpenACC's profiling interface tells us of each kernel, just before and just after it is queued.
#include "kernels/openacc/laps.h"

#include <acc_prof.h>

// The interface gives a callback no pointer of ours, so here is what it needs.
static _Thread_local struct {
    Laps *laps;
    bool marked;
} running;

static void mark(acc_prof_info *region, acc_event_info *event, acc_api_info *api) {
    (void)region, (void)event, (void)api;
    running.laps->mark(running.laps);
    running.marked = true;
}

static void subscribe(acc_prof_reg change) {
    change(acc_ev_enqueue_launch_start, mark, acc_reg);
    change(acc_ev_enqueue_launch_end, mark, acc_reg);
}

bool run_in_laps(void (*regions)(const Job *job), const Job *job, Error *error) {
    running.laps = job->laps;
    running.marked = false;
    if (job->laps) subscribe(acc_prof_register);
    regions(job);
    if (job->laps) subscribe(acc_prof_unregister);
    return !job->laps || running.marked ||
           fail(error, EXIT_MISSING, "libgomp does not tell of its kernels: update libgomp1 and its nvptx plugin");
}
