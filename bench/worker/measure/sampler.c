#include "bench/worker/measure/sampler.h"

#include "core/clock.h"

// A handful of samples can agree by chance, and so can many that all fall within one passing disturbance. So sampling
// ends early only after this many, and MIN_BUDGET_SHARE of the time budget.
enum { ENOUGH_SAMPLES = 20 };

static const double WARM_UP_MS = 2, OBSERVE_SECONDS = 0.05;

static void observe(Worker *worker, Outcome *outcome) {
    if (worker->backend->observe) worker->backend->observe(worker->backend, &outcome->telemetry);
}

static bool begin_load(Backend *backend, Error *error) {
    return !backend->begin_load || backend->begin_load(backend, error);
}

static bool end_load(Backend *backend, Error *error) { return !backend->end_load || backend->end_load(backend, error); }

static bool time_once(const Sampling *sampling, double *ms, Error *error) {
    Backend *backend = sampling->worker->backend;
    LaunchTime timing = {0};
    worker_signal(sampling->worker, SIGNAL_LAUNCHING);
    const bool ok = backend->time(backend, sampling->action, sampling->start, &timing, error);
    *ms = timing.ms;
    return ok;
}

// A launch that is long beside the time budget has had its warm-up already, in its first run.
static bool warm_up(const Sampling *sampling, double first_ms, Error *error) {
    if (first_ms > 1e3 * sampling->budget) return true;
    double ms = 0;
    const double begun = clock_seconds();
    do {
        if (!time_once(sampling, &ms, error)) return false;
    } while (ms_since(begun) < WARM_UP_MS);
    return true;
}

// Whether one more sample should be the last, given `count` so far and the seconds that they took.
static bool nearly_done(const Sampling *sampling, const double *samples, size_t count, double seconds) {
    if (count + 1 == MAX_SAMPLES || seconds > MAX_OVERRUN * sampling->budget) return true;
    if (seconds > sampling->budget) return count + 1 >= INTERVAL_MIN_SAMPLES;
    return count >= ENOUGH_SAMPLES && seconds >= MIN_BUDGET_SHARE * sampling->budget && count % 10 == 0 &&
           summary_is_steady(summarise(samples, count));
}

static bool take_samples(const Sampling *sampling, Outcome *outcome, Error *error) {
    const double begun = clock_seconds();
    double observed = begun;
    for (size_t count = 0;;) {
        const double seconds = clock_seconds() - begun;
        const bool last = nearly_done(sampling, outcome->samples, count, seconds);
        if (last && sampling->before_last.run) {
            worker_signal(sampling->worker, SIGNAL_CHECKING);
            if (!sampling->before_last.run(sampling->before_last.context, error)) return false;
        }
        if (!time_once(sampling, &outcome->samples[count++], error)) return false;
        if (last || clock_seconds() - observed > OBSERVE_SECONDS) {
            observe(sampling->worker, outcome);
            observed = clock_seconds();
        }
        if (!last) continue;
        // The last sample may itself have widened the interval.
        outcome->time = summarise(outcome->samples, count);
        if (summary_is_steady(outcome->time) || count == MAX_SAMPLES || seconds > sampling->budget) return true;
    }
}

bool sample(const Sampling *sampling, double first_ms, Outcome *outcome, Error *error) {
    Backend *backend = sampling->worker->backend;
    return warm_up(sampling, first_ms, error) && begin_load(backend, error) && take_samples(sampling, outcome, error) &&
           end_load(backend, error);
}

void sample_single(Worker *worker, double ms, Outcome *outcome) {
    outcome->single = true;
    outcome->samples[0] = ms;
    outcome->time = summarise(outcome->samples, 1);
    observe(worker, outcome);
}

// The counter moves in steps, so the window starts and ends on one. It is read while a batch of launches is running,
// since reading is slow and an idle GPU draws power too.
bool sample_energy(Worker *worker, Action action, Outcome *outcome, Error *error) {
    const double window_seconds = 1, batch_ms = 20, give_up_seconds = 5 + 4e-3 * outcome->time.median;
    Backend *backend = worker->backend;
    double latest = 0, at_start = 0, window_opened = 0;
    if (!backend->read_energy || !backend->read_energy(backend, &latest)) return true;
    if (!begin_load(backend, error)) return false;

    const size_t batch = 1 + (size_t)(batch_ms / outcome->time.median);
    size_t launches = 0;
    for (const double begun = clock_seconds(); clock_seconds() - begun < give_up_seconds; launches += batch) {
        const double before = latest;
        worker_signal(worker, SIGNAL_LAUNCHING);
        for (size_t i = 0; i < batch; i++)
            if (!action.run(action.context, error)) return false;
        const bool stepped = backend->read_energy(backend, &latest) && latest != before;
        if (!backend->wait(backend, error)) return false;
        if (!stepped || clock_seconds() - begun < 0.2) continue; // power takes a moment to settle
        if (window_opened == 0) {
            window_opened = clock_seconds();
            at_start = latest;
            launches = 0;
        } else if (clock_seconds() - window_opened >= window_seconds) {
            outcome->energy_j = (latest - at_start) / (double)launches;
            break;
        }
    }
    return end_load(backend, error);
}
