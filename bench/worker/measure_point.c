// One point, from its inputs to its time. Three launches are checked: the first, the last one timed, and one on
// inputs whose answer is exact.
#include <stdio.h>
#include <string.h>

#include "bench/host/quota.h"
#include "bench/worker/buffers.h"
#include "bench/worker/sampler.h"
#include "core/clock.h"

// Whole trips are repeated while they fit in their own small allowance.
static const double TRIP_SECONDS = 0.01;
enum { MAX_TRIPS = 5 };

// Each step returns false to stop: with the outcome's reason set if the point is wrong or skipped, and otherwise
// with the error set.
typedef struct {
    Worker *worker;
    const Point *point;
    const char *name;
    const Code *code;
    Method method;
    Job job;
    Buffers buffers;
    const Inputs *inputs; // those in the buffers
    Outcome *outcome;
} Trial;

static bool launch(void *context, Error *error) {
    const Trial *trial = context;
    return trial->code->launch(&trial->job, error);
}

static Action launching(Trial *trial) { return (Action){launch, trial, trial->code->waits}; }

static Start start_of(const Trial *trial) { return trial->point->cache == CACHE_COLD ? START_COLD : START_WARM; }

static bool reset_output(void *context, Error *error) {
    Trial *trial = context;
    return buffers_reset_output(&trial->buffers, trial->inputs, POISON, error);
}

static bool refuse_memory(Trial *trial, Reason reason, size_t needed, size_t available) {
    return outcome_refuse(trial->outcome, reason, "it needs %.4g GiB, and %.4g GiB is free", (double)needed / 0x1p30,
                          (double)available / 0x1p30);
}

static bool admit(Trial *trial, Error *error) {
    Backend *backend = trial->worker->backend;
    Reason reason = backend->refuse(backend, trial->point, error);
    if (reason == REASON_NONE && trial->code->supports && !trial->code->supports(&trial->job, error))
        reason = REASON_UNSUPPORTED;
    return reason == REASON_NONE || outcome_refuse(trial->outcome, reason, "%s", error->message);
}

// It takes the place of the library's name, since no library is then called.
static void record_path(Trial *trial) {
    const char *path = trial->code->path ? trial->code->path(&trial->job) : NULL;
    ShortText *library = &trial->outcome->library;
    if (path) snprintf(library->text, sizeof library->text, "built-in %s", path);
}

// Memory is counted before any is taken: Linux would grant too much, and then kill the process for using it.
static bool find_room(Trial *trial) {
    Worker *worker = trial->worker;
    const Problem problem = trial->point->problem;
    const bool reuse = fixture_holds(&worker->fixture, problem, trial->method.seed);
    if (!reuse) fixture_free(&worker->fixture);

    const size_t scratch = trial->code->scratch_bytes ? trial->code->scratch_bytes(&trial->job) : 0;
    trial->buffers = buffers_for(worker->backend, problem, scratch);
    const size_t on_device = buffers_total_bytes(&trial->buffers);
    const size_t on_host = (reuse ? 0 : fixture_bytes(problem)) + (trial->point->device == DEVICE_CPU ? on_device : 0);
    if (trial->point->device == DEVICE_GPU) {
        const size_t available = worker->backend->free_bytes(worker->backend);
        if (on_device > available) return refuse_memory(trial, REASON_GPU_MEMORY, on_device, available);
    }
    const size_t available = memory_available("") / 20 * 19;
    if (on_host > available) return refuse_memory(trial, REASON_HOST_MEMORY, on_host, available);
    return reuse || fixture_make(&worker->fixture, &worker->crew, problem, trial->method.seed) ||
           outcome_refuse(trial->outcome, REASON_HOST_MEMORY, "the system refused %.4g GiB", (double)on_host / 0x1p30);
}

// The host's side of the transfers, in a fixed order so that it can be pinned and unpinned alike.
static void *host_buffer(const Trial *trial, int index, size_t *bytes) {
    const Operand operand = index < OPERAND_COUNT ? (Operand)index : OPERAND_OUT;
    *bytes = trial->buffers.bytes[operand];
    if (*bytes == 0) return NULL;
    return index < OPERAND_COUNT ? trial->inputs->data[operand] : trial->worker->fixture.got;
}

static bool set_pinned(Trial *trial, bool pinned) {
    if (trial->point->memory != MEMORY_PINNED) return true;
    const Backend *backend = trial->worker->backend;
    for (int index = 0; index <= OPERAND_COUNT; index++) {
        size_t bytes = 0;
        void *buffer = host_buffer(trial, index, &bytes);
        if (buffer && !pinned) backend->unpin(buffer);
        if (buffer && pinned && !backend->pin(buffer, bytes))
            return outcome_refuse(trial->outcome, REASON_HOST_MEMORY, "the system would not pin %.4g GiB",
                                  (double)bytes / 0x1p30);
    }
    return true;
}

static bool first_launch(Trial *trial, Timing *timing, Error *error) {
    Backend *backend = trial->worker->backend;
    const Point *point = trial->point;
    const bool marked = trial->method.once && backend->mark && trial->inputs->kind == INPUTS_REAL;
    if (marked) {
        char name[NOTE_SIZE];
        snprintf(name, sizeof name, "%s %s %s %s %s", word_name(&op_words, point->problem.op),
                 word_name(&type_words, point->problem.type), trial->name, shape_text(point->problem.shape).text,
                 block_text(point->block).text);
        backend->mark("gemmlab");
        backend->mark(name);
    }
    const bool ok = backend->time(backend, launching(trial), START_FIRST, timing, error);
    if (marked) backend->mark(NULL), backend->mark(NULL);
    return ok;
}

static void release_buffers(Trial *trial) {
    if (trial->code->region) trial->code->region->leave(&trial->job);
    buffers_release(&trial->buffers);
}

// Allocate, upload, launch, download: a student's whole program. The stopwatch is stopped for our own poisoning and
// fingerprints.
static bool take_trip(Trial *trial, Trip *trip, Timing *timing, Error *error) {
    Buffers *buffers = &trial->buffers;
    const bool on_cpu = trial->point->device == DEVICE_CPU; // which has no trip to time, and keeps its buffers
    if (!on_cpu) release_buffers(trial);
    double begun = clock_seconds();
    if (!buffers_allocate(buffers))
        return refuse_memory(trial, buffers->backend->when_full, buffers_total_bytes(buffers),
                             buffers->backend->free_bytes(buffers->backend));
    trip->alloc_ms = ms_since(begun);
    buffers_attach(buffers, trial->inputs, &trial->job);
    if (trial->code->region) trial->code->region->enter(&trial->job);
    if (!buffers_poison(buffers, STRAY_POISON, error)) return false;

    begun = clock_seconds();
    if (!buffers_upload(buffers, trial->inputs, error)) return false;
    trip->upload_ms = ms_since(begun);
    if (!buffers_seal(buffers, error)) return false;

    worker_signal(trial->worker, SIGNAL_LAUNCHING);
    if (trial->code->prepare && !trial->code->prepare(&trial->job, error)) return false;
    begun = clock_seconds();
    if (!first_launch(trial, timing, error)) return false;
    const double launch_ms = ms_since(begun);
    trial->job.resources = NULL; // recorded
    worker_signal(trial->worker, SIGNAL_CHECKING);

    begun = clock_seconds();
    if (!buffers_download(buffers, trial->worker->fixture.got, error)) return false;
    trip->download_ms = ms_since(begun);
    trip->total_ms = trip->alloc_ms + trip->upload_ms + launch_ms + trip->download_ms;
    return true;
}

// Checks the output that was last downloaded.
static bool check(Trial *trial, const char *occasion, Error *error) {
    const Fixture *fixture = &trial->worker->fixture;
    Findings findings = {0};
    if (!buffers_inspect(&trial->buffers, &findings, error)) return false;
    verify_output(trial->inputs, &fixture->spots[trial->inputs->kind], fixture->got, &findings);
    if (trial->inputs->kind == INPUTS_REAL) trial->outcome->error = findings.error;
    char note[NOTE_SIZE];
    const Reason reason = findings_explain(&findings, trial->point->problem, note, sizeof note);
    return reason == REASON_NONE || outcome_refuse(trial->outcome, reason, "%s%s", occasion, note);
}

// Keeps the trip whose total is the median, so that its parts belong together.
static bool take_trips(Trial *trial, InputsKind kind, size_t most, Timing *timing, Error *error) {
    trial->inputs = &trial->worker->fixture.inputs[kind];
    Trip trips[MAX_TRIPS];
    size_t count = 0;
    bool ok = set_pinned(trial, true);
    for (const double begun = clock_seconds(); ok && count < most; count++) {
        if (count > 0 && clock_seconds() - begun > TRIP_SECONDS) break;
        Trip trip = {0};
        ok = take_trip(trial, &trip, timing, error);
        size_t place = count;
        for (; place > 0 && trips[place - 1].total_ms > trip.total_ms; place--) trips[place] = trips[place - 1];
        trips[place] = trip;
    }
    set_pinned(trial, false);
    if (ok) trial->outcome->trip = trips[(count - 1) / 2];
    return ok;
}

static bool time_repeatedly(Trial *trial, double first_ms, Error *error) {
    Worker *worker = trial->worker;
    const Sampling sampling = {
        worker, launching(trial), start_of(trial), trial->method.allowance, {reset_output, trial}};
    if (!sample(&sampling, first_ms, trial->outcome, error)) return false;
    worker_signal(worker, SIGNAL_CHECKING);
    if (!buffers_download(&trial->buffers, worker->fixture.got, error) ||
        !check(trial, "in the last timed launch, ", error))
        return false;
    if (trial->method.energy && !sample_energy(worker, sampling.action, trial->outcome, error)) return false;
    worker_signal(worker, SIGNAL_CHECKING);
    return true;
}

static bool launch_on_new_inputs(Trial *trial, double *ms, Error *error) {
    Worker *worker = trial->worker;
    Buffers *buffers = &trial->buffers;
    Timing timing = {0};
    fixture_free(&worker->fixture);
    if (!fixture_make(&worker->fixture, &worker->crew, trial->point->problem,
                      trial->method.seed + ++worker->fresh_seeds))
        return outcome_refuse(trial->outcome, REASON_HOST_MEMORY, "the system refused memory for new inputs");
    trial->inputs = &worker->fixture.inputs[INPUTS_REAL];
    buffers_attach(buffers, trial->inputs, &trial->job);
    if (!reset_output(trial, error) || !buffers_upload(buffers, trial->inputs, error) || !buffers_seal(buffers, error))
        return false;
    worker_signal(worker, SIGNAL_LAUNCHING);
    if (!worker->backend->time(worker->backend, launching(trial), start_of(trial), &timing, error)) return false;
    worker_signal(worker, SIGNAL_CHECKING);
    *ms = timing.ms;
    return buffers_download(buffers, worker->fixture.got, error) && check(trial, "on new inputs, ", error);
}

// Samples repeat one problem, so code that kept its answer would look fast. Unless a launch on inputs that it has
// never seen comes near that time, such launches become the samples.
static bool confirm_time(Trial *trial, Error *error) {
    const double near_ms = 2 * trial->outcome->time.median + 0.02;
    double samples[INTERVAL_MIN_SAMPLES] = {0};
    for (size_t i = 0; i < COUNT(samples); i++) {
        if (!launch_on_new_inputs(trial, &samples[i], error)) return false;
        if (samples[i] <= near_ms) return true;
    }
    Outcome *outcome = trial->outcome;
    snprintf(outcome->note, sizeof outcome->note, "timed on new inputs each launch: on repeated ones it took %.3g ms",
             outcome->time.median);
    memcpy(outcome->samples, samples, sizeof samples);
    outcome->time = summarise(samples, COUNT(samples));
    outcome->energy_j = 0;
    return true;
}

static bool run_trial(Trial *trial, Error *error) {
    Timing first = {0}, later = {0};
    if (!admit(trial, error) || !find_room(trial)) return false;
    record_path(trial);
    fixture_set_precision(&trial->worker->fixture, trial->code->precision);
    if (!take_trips(trial, INPUTS_REAL, 1, &first, error)) return false;
    // A first launch that was slow because its code was being loaded is not a long launch.
    const bool single = trial->method.once || (first.ms > SINGLE_MS && first.loading_ms < 0.02 * first.ms);
    trial->outcome->profiled = trial->method.once;
    if (single) sample_single(trial->worker, first.ms, trial->outcome);
    if (!check(trial, "", error)) return false;
    if (!single && !time_repeatedly(trial, first.ms, error)) return false;
    if (single && !verify_needs_exact_inputs(trial->point->problem)) return true;

    // The exact launch doubles as the whole trip, now that nothing is happening for the first time.
    const bool doubtful = trial->code->may_remember && !single;
    const size_t trips = trial->point->device == DEVICE_GPU && !single && !doubtful ? MAX_TRIPS : 1;
    return take_trips(trial, INPUTS_EXACT, trips, &later, error) && check(trial, "on integer inputs, ", error) &&
           (!doubtful || confirm_time(trial, error));
}

bool measure_point(Worker *worker, const Point *point, Method method, Contender contender, Outcome *outcome,
                   Error *error) {
    const Code *code = contender.code;
    Trial trial = {
        worker, point, contender.name, code, method, worker_job(worker, point, contender.library), .outcome = outcome};
    trial.job.resources = &outcome->resources;

    worker->backend->region = code->region;
    const bool ok = run_trial(&trial, error) || outcome->reason != REASON_NONE;
    release_buffers(&trial);
    worker->backend->region = NULL;
    return ok;
}
