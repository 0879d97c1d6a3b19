// A sweep's loop: predict, measure or skip, write the row.
#include <math.h>

#include "bench/host/quota.h"
#include "bench/sweep/batch.h"
#include "bench/sweep/progress.h"

// A launch that is predicted to take longer than this is announced.
static const double LONG_SECONDS = 3;

void sweep_learn(Sweep *sweep, const Point *point, const Row *row) {
    row_maker_learn(&sweep->rows, point, row);
    if (point->kind == KIND_POINT && row->status == STATUS_OK)
        forecast_learn(&sweep->forecast, point, 1e-3 * row->median_ms);
}

// Fails only if the sweep must stop. A worker's failure is the point's outcome.
static bool ask(Sweep *sweep, const Point *point, Method method, double predicted, Outcome *outcome, Error *error) {
    // Without --timeout, a launch gets long enough that only a hung one is stopped.
    const double timeout = sweep->settings->timeout > 0 ? sweep->settings->timeout : 60 + 100 * predicted;
    Request request = {REQUEST_MEASURE, *point, method, LANGUAGE_EN};
    UserVariant *user = point->kind == KIND_POINT ? user_variant_at(&sweep->users, point->index) : NULL;
    if (user && !user_variant_invoke(user, &request, outcome))
        return !sweep->supervisor.interrupted_by || fail(error, EXIT_INTERNAL, "interrupted");
    Reply reply;
    const RequestStatus status = supervisor_ask(&sweep->supervisor, worker_kind_of(&sweep->registry, point), &request,
                                                point->kind == KIND_POINT ? timeout : 60, &reply);
    if (status == REQUEST_ABORTED)
        return fail(error, reply.error.status, "%s", tr(error->language, reply.error.message));
    if (status == REQUEST_OK) {
        *outcome = reply.outcome;
    } else {
        *outcome = (Outcome){.reason = status == REQUEST_TIMED_OUT ? REASON_TIMEOUT : REASON_FAULT};
        snprintf(outcome->note, sizeof outcome->note, "%.*s", NOTE_SIZE - 1, reply.error.message);
    }
    // After a fault or a stray write, nothing in that process can be trusted.
    if (status != REQUEST_OK || outcome->reason == REASON_OUT_OF_BOUNDS) supervisor_dismiss(&sweep->supervisor);
    return true;
}

// A point is not skipped, nor announced as long, on a guess: a smaller run, which gets no row, is timed first.
static bool predict(Sweep *sweep, const Point *point, double *seconds, Error *error) {
    const Settings *settings = sweep->settings;
    Prediction prediction = forecast_launch(&sweep->forecast, point);
    if (!prediction.reliable && prediction.seconds > fmin(settings->max_time[point->device], LONG_SECONDS) &&
        !settings->method.once) {
        const Point pilot = forecast_pilot(&sweep->forecast, *point);
        Outcome outcome;
        if (!ask(sweep, &pilot, (Method){settings->method.seed}, 0, &outcome, error)) return false;
        if (outcome.reason == REASON_UNSUPPORTED) prediction.seconds = 0; // so that its row has that reason
        if (outcome.reason == REASON_NONE) {
            forecast_learn(&sweep->forecast, &pilot, 1e-3 * outcome.time.median);
            prediction.seconds =
                1e-3 * outcome.time.median * problem_work(point->problem) / problem_work(pilot.problem);
        }
    }
    *seconds = prediction.seconds;
    return true;
}

// A point that cannot fit, or would run on the wrong device, is refused at once. Its time needs no forecast.
static bool may_start(const Sweep *sweep, const Point *point, size_t host_bytes) {
    if (inventory_obstacle(&sweep->machine, sweep->registry.items[point->index].family)) return false;
    const size_t memory =
        point->device == DEVICE_GPU ? sweep->machine.survey.gpus[point->gpu].memory_bytes : host_bytes;
    return problem_bytes(point->problem) < (double)memory;
}

static bool find_outcome(Sweep *sweep, const Point *point, const char *label, Progress *progress, Outcome *outcome,
                         Error *error) {
    const Settings *settings = sweep->settings;
    double predicted = 0;
    if (point->kind == KIND_POINT && may_start(sweep, point, memory_available("")) &&
        !predict(sweep, point, &predicted, error))
        return false;
    if (predicted > settings->max_time[point->device]) {
        *outcome = (Outcome){.reason = REASON_MAX_TIME};
        snprintf(outcome->note, sizeof outcome->note, "a launch would take about %.2g s, and --max-time is %g",
                 predicted, settings->max_time[point->device]);
        return true;
    }
    if (predicted > LONG_SECONDS) {
        progress_clear(progress);
        say(error->language, "%s should take about %s, or more if it outgrows the cache.", label,
            duration_text(error->language, predicted).text);
    }
    return ask(sweep, point, settings->method, predicted, outcome, error);
}

static double seconds_left(const Sweep *sweep, size_t next) {
    const size_t free_bytes = memory_available("");
    double seconds = 0;
    for (const Point *point = sweep->plan.items + next; point < sweep->plan.items + sweep->plan.count; point++)
        if (point->kind != KIND_POINT || may_start(sweep, point, free_bytes))
            seconds += forecast_point(&sweep->forecast, point, sweep->settings->method,
                                      sweep->settings->max_time[point->device]);
    return seconds;
}

// A variant that a card cannot run refuses every point in the same words, which are worth saying once.
static bool is_worth_printing(Sweep *sweep, const Row *row, Reason reason) {
    if (row->status == STATUS_OK || reason == REASON_MAX_TIME || reason == REASON_HOST_FALLBACK) return false;
    if (reason != REASON_UNSUPPORTED) return true;
    const String refusal = stringf("%s %s", row->variant, row->note);
    const bool is_new = !string_set_has(&sweep->refusals_said, refusal.text);
    string_set_add(&sweep->refusals_said, refusal.text);
    return is_new;
}

static bool measure_next(Sweep *sweep, size_t next, Batch *batch, Progress *progress, Error *error) {
    const Point *point = &sweep->plan.items[next];
    Row row = row_of_point(&sweep->rows, point);
    const String label = row_label(&row);
    if (progress_due(progress))
        progress_show(progress, sweep->done_before + next, sweep->done_before + sweep->plan.count,
                      seconds_left(sweep, next), label.text);

    Outcome outcome;
    if (!find_outcome(sweep, point, label.text, progress, &outcome, error)) return false;
    row = row_of_outcome(&sweep->rows, point, &outcome);
    if (!batch_add(batch, point, &row, &outcome, error)) return false;
    sweep_learn(sweep, point, &row);
    sweep->too_long += outcome.reason == REASON_MAX_TIME;
    if (is_worth_printing(sweep, &row, outcome.reason)) {
        progress_clear(progress);
        say(error->language, "%s: %s (%s)", label.text, reason_explain(error->language, row.reason), row.note);
    }
    return true;
}

bool sweep_measure(Sweep *sweep, Recorder *recorder, Error *error) {
    Progress progress = progress_new(error->language);
    Batch batch = {sweep, recorder, sweep->settings->counters};
    bool ok = recorder_check(recorder, sweep->plan.count, error);
    for (size_t next = 0; ok && next < sweep->plan.count; next++)
        ok = measure_next(sweep, next, &batch, &progress, error);
    progress_clear(&progress);
    if (ok && sweep->too_long)
        say(error->language,
            "The largest points would take too long here. Skipped: %zu. A higher --max-time measures them.",
            sweep->too_long);
    return batch_close(&batch, error) && ok;
}
