#include "bench/sweep/batch.h"

#include <string.h>

#include "bench/explain/profiling.h"
#include "bench/sweep/counters.h"
#include "build_facts.h"
#include "core/module_path.h"

enum { COUNTED_TOGETHER = 48 };

static bool is_timed_on_gpu(const TimedPoint *timed) {
    return timed->point->kind == KIND_POINT && timed->point->device == DEVICE_GPU && timed->row.status == STATUS_OK;
}

static bool profile_own(Batch *batch, const TimedPoint *timed, Explanation *explanation, Error *error) {
    Sweep *sweep = batch->sweep;
    const Family *family = sweep->registry.items[timed->point->index].family;
    if (batch->lacks_module || family->library) return false;
    if (profile_built_in(&sweep->supervisor, timed->point, STEPS_FOR_ROW, explanation, error)) {
        const char *path = explanation->profiled.implementation.text; // the card may have run other code
        return !*path || strcmp(timed->row.library, stringf("built-in %s", path).text) == 0;
    }
    char *module = module_path(BUILD_SIMULATED_MODULE);
    batch->lacks_module = !module;
    free(module);
    if (batch->lacks_module)
        say(error->language, "Leaving out %s: %s.", tr(error->language, "the simulator's columns"), error->message);
    return false;
}

// A kernel that the simulator cannot run keeps those cells empty.
static void add_ratios(Batch *batch, TimedPoint *timed, Language language) {
    const Point *point = timed->point;
    UserVariant *user = user_variant_at(&batch->sweep->users, point->index);
    Explanation explanation = {point->problem, batch->sweep->machine.survey.gpus[point->gpu], .language = language};
    Error error = {.language = language};
    if (user ? !user_variant_profile(user, point, &explanation) : !profile_own(batch, timed, &explanation, &error))
        return;
    const Ratios ratios = profile_ratios(&explanation.profiled.profile);
    timed->row.sectors_per_request = ratios.sectors_per_request;
    timed->row.excess_sector_factor = ratios.excess_sector_factor;
    timed->row.bank_conflict_factor = ratios.bank_conflict_factor;
    timed->row.global_loads_per_fma = ratios.global_loads_per_fma;
    timed->row.shared_loads_per_fma = ratios.shared_loads_per_fma;
}

// `counters` gets one for each waiting point that was timed on a GPU.
static void count_waiting(Batch *batch, Counters *counters, Language language) {
    Sweep *sweep = batch->sweep;
    LIST(Request) requests = {0};
    FOR_EACH (timed, &batch->waiting) {
        if (!is_timed_on_gpu(timed)) continue;
        UserVariant *user = user_variant_at(&sweep->users, timed->point->index);
        APPEND(&requests, (Request){REQUEST_MEASURE, *timed->point, sweep->settings->method});
        if (user) user_variant_invoke(user, &requests.items[requests.count - 1], &(Outcome){0});
    }
    Error error = {.language = language};
    if (requests.count > 0)
        batch->wants_counters = counters_measure(&sweep->supervisor, requests.items, requests.count, counters, &error);
    if (!batch->wants_counters && !sweep->supervisor.interrupted_by)
        say(language, "Leaving out %s: %s.", "--counters", error.message);
    free(requests.items);
}

static bool write_waiting(Batch *batch, Error *error) {
    Counters *counters = allocate(batch->waiting.count + 1, sizeof *counters), *next = counters;
    if (batch->wants_counters && !batch->sweep->supervisor.interrupted_by)
        count_waiting(batch, counters, error->language);
    bool ok = true;
    FOR_EACH (timed, &batch->waiting) {
        if (is_timed_on_gpu(timed)) counters_fill(next++, &timed->row);
        ok = ok && recorder_write(batch->recorder, &timed->row, &timed->outcome, error);
    }
    batch->waiting.count = 0;
    free(counters);
    return ok;
}

bool batch_add(Batch *batch, const Point *point, const Row *row, const Outcome *outcome, Error *error) {
    const Plan *plan = &batch->sweep->plan;
    APPEND(&batch->waiting, (TimedPoint){point, *row, *outcome});
    TimedPoint *timed = &batch->waiting.items[batch->waiting.count - 1];
    if (is_timed_on_gpu(timed)) add_ratios(batch, timed, error->language);
    const bool same_gpu_follows = point + 1 < plan->items + plan->count && point->device == DEVICE_GPU &&
                                  point[1].device == DEVICE_GPU && point[1].gpu == point->gpu;
    return (batch->wants_counters && same_gpu_follows && batch->waiting.count < COUNTED_TOGETHER) ||
           write_waiting(batch, error);
}

bool batch_close(Batch *batch, Error *error) {
    const bool ok = write_waiting(batch, error);
    free(batch->waiting.items);
    return ok;
}
