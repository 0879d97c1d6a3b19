#include "bench/worker/measure/measure_point.h"

#include <sys/random.h>

#include "bench/host/quota.h"
#include "bench/worker/measure/buffers.h"
#include "bench/worker/measure/sampler.h"
#include "core/clock.h"

// End-to-end runs are repeated while they fit in their own small time budget.
static const double END_TO_END_SECONDS = 0.01;
enum { MAX_END_TO_END_RUNS = 5 };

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
    const Invocation *invocation;
} Measurement;

static bool launch(void *context, Error *error) {
    const Measurement *task = context;
    return task->code->launch(&task->job, error);
}

static Action launching(Measurement *task) { return (Action){launch, task, task->code->waits}; }

static Start start_of(const Measurement *task) { return task->point->cache == CACHE_COLD ? START_COLD : START_WARM; }

static bool reset_output(void *context, Error *error) {
    Measurement *task = context;
    return buffers_reset_output(&task->buffers, task->inputs, POISON, error);
}

static bool refuse_memory(Measurement *task, Reason reason, size_t needed, size_t available) {
    return outcome_refuse(task->outcome, reason, "it needs %.4g GiB, and %.4g GiB is free", (double)needed / 0x1p30,
                          (double)available / 0x1p30);
}

static bool admit(Measurement *task, Error *error) {
    Backend *backend = task->worker->backend;
    Reason reason = backend->refuse(backend, task->point, error);
    if (reason == REASON_NONE && task->code->supports && !task->code->supports(&task->job, error))
        reason = REASON_UNSUPPORTED;
    return reason == REASON_NONE || outcome_refuse(task->outcome, reason, "%s", error->message);
}

// It takes the place of the library's name, since no library is then called.
static void record_path(Measurement *task) {
    const char *path = task->code->path ? task->code->path(&task->job) : NULL;
    ShortText *library = &task->outcome->library;
    if (path) snprintf(library->text, sizeof library->text, "built-in %s", path);
}

// Memory is counted before any is taken: Linux would grant too much, and then kill the process for using it.
static bool find_room(Measurement *task) {
    Worker *worker = task->worker;
    const Problem problem = task->point->problem;
    const bool reuse = fixture_holds(&worker->fixture, problem, task->method.seed);
    if (!reuse) fixture_free(&worker->fixture);

    const size_t scratch = task->code->scratch_bytes ? task->code->scratch_bytes(&task->job) : 0;
    task->buffers = task->invocation ? buffers_for_invocation(worker->backend, problem, task->invocation)
                                     : buffers_for(worker->backend, problem, scratch);
    const size_t on_device = buffers_total_bytes(&task->buffers);
    const size_t on_host = (reuse ? 0 : fixture_bytes(problem)) + (task->point->device == DEVICE_CPU ? on_device : 0);
    if (task->point->device == DEVICE_GPU) {
        const size_t available = worker->backend->free_bytes(worker->backend);
        if (on_device > available) return refuse_memory(task, REASON_GPU_MEMORY, on_device, available);
    }
    const size_t available = memory_available("") / 20 * 19;
    if (on_host > available) return refuse_memory(task, REASON_HOST_MEMORY, on_host, available);
    return reuse || fixture_make(&worker->fixture, &worker->team, problem, task->method.seed) ||
           outcome_refuse(task->outcome, REASON_HOST_MEMORY, "the system refused %.4g GiB", (double)on_host / 0x1p30);
}

// The host's side of the transfers, in a fixed order so that it can be pinned and unpinned alike.
static void *host_buffer(const Measurement *task, int index, size_t *bytes) {
    const Operand operand = index < OPERAND_COUNT ? (Operand)index : OPERAND_OUT;
    *bytes = problem_operand_bytes(task->point->problem, operand);
    if (task->buffers.bytes[operand] == 0) return NULL;
    return index < OPERAND_COUNT ? task->inputs->data[operand] : task->worker->fixture.got;
}

static bool set_pinned(Measurement *task, bool pinned) {
    if (task->point->memory != MEMORY_PINNED) return true;
    const Backend *backend = task->worker->backend;
    for (int index = 0; index <= OPERAND_COUNT; index++) {
        size_t bytes = 0;
        void *buffer = host_buffer(task, index, &bytes);
        if (buffer && !pinned) backend->unpin(buffer);
        if (buffer && pinned && !backend->pin(buffer, bytes))
            return outcome_refuse(task->outcome, REASON_HOST_MEMORY, "the system would not pin %.4g GiB",
                                  (double)bytes / 0x1p30);
    }
    return true;
}

static bool first_launch(Measurement *task, LaunchTime *timing, Error *error) {
    Backend *backend = task->worker->backend;
    const Point *point = task->point;
    const bool marked = task->method.once && backend->mark && task->inputs->kind == INPUTS_REAL;
    if (marked) {
        char name[NOTE_SIZE];
        snprintf(name, sizeof name, "%s %s %s %s %s", word_name(&op_words, point->problem.op),
                 word_name(&type_words, point->problem.type), task->name, problem_size_text(point->problem).text,
                 block_text(point->block).text);
        if (task->method.counted) snprintf(name, sizeof name, COUNTED_RANGE "%zu", task->method.counted);
        backend->mark("gemmlab");
        backend->mark(name);
    }
    const bool ok = backend->time(backend, launching(task), START_FIRST, timing, error);
    if (marked) backend->mark(NULL), backend->mark(NULL);
    return ok;
}

static void release_buffers(Measurement *task) {
    if (task->code->region) task->code->region->leave(&task->job);
    buffers_release(&task->buffers);
}

// Allocate, upload, launch, download: a student's whole program. The stopwatch is stopped for our own poisoning and
// fingerprints.
static bool run_end_to_end(Measurement *task, EndToEnd *end_to_end, LaunchTime *timing, Error *error) {
    Buffers *buffers = &task->buffers;
    const bool on_cpu = task->point->device == DEVICE_CPU; // which has no transfers to time, and keeps its buffers
    if (!on_cpu) release_buffers(task);
    double begun = clock_seconds();
    if (!buffers_allocate(buffers))
        return refuse_memory(task, buffers->backend->when_full, buffers_total_bytes(buffers),
                             buffers->backend->free_bytes(buffers->backend));
    end_to_end->alloc_ms = ms_since(begun);
    buffers_attach(buffers, task->inputs, &task->job);
    if (task->code->region) task->code->region->enter(&task->job);
    if (!buffers_poison(buffers, STRAY_POISON, error)) return false;

    begun = clock_seconds();
    if (!buffers_upload(buffers, task->inputs, error)) return false;
    end_to_end->upload_ms = ms_since(begun);
    if (!buffers_seal(buffers, error)) return false;

    worker_signal(task->worker, SIGNAL_LAUNCHING);
    if (task->code->prepare && !task->code->prepare(&task->job, error)) return false;
    begun = clock_seconds();
    if (!first_launch(task, timing, error)) return false;
    const double launch_ms = ms_since(begun);
    task->job.resources = NULL; // recorded
    worker_signal(task->worker, SIGNAL_CHECKING);

    begun = clock_seconds();
    if (!buffers_download(buffers, task->worker->fixture.got, error)) return false;
    end_to_end->download_ms = ms_since(begun);
    end_to_end->total_ms = end_to_end->alloc_ms + end_to_end->upload_ms + launch_ms + end_to_end->download_ms;
    return true;
}

// Checks the output that was last downloaded.
static bool check(Measurement *task, const char *occasion, Error *error) {
    const Fixture *fixture = &task->worker->fixture;
    Findings findings = {0};
    if (!buffers_inspect(&task->buffers, &findings, error)) return false;
    verify_output(task->inputs, &fixture->sampled[task->inputs->kind], fixture->got, &findings);
    if (task->inputs->kind == INPUTS_REAL) task->outcome->error = findings.error;
    char note[NOTE_SIZE];
    const Reason reason = findings_explain(&findings, task->point->problem, note, sizeof note);
    return reason == REASON_NONE || outcome_refuse(task->outcome, reason, "%s%s", occasion, note);
}

// Keeps the run whose total is the median, so that its parts belong together.
static bool time_end_to_end(Measurement *task, InputsKind kind, size_t most, LaunchTime *timing, Error *error) {
    task->inputs = &task->worker->fixture.inputs[kind];
    EndToEnd runs[MAX_END_TO_END_RUNS];
    size_t count = 0;
    bool ok = set_pinned(task, true);
    for (const double begun = clock_seconds(); ok && count < most; count++) {
        if (count > 0 && clock_seconds() - begun > END_TO_END_SECONDS) break;
        EndToEnd end_to_end = {0};
        ok = run_end_to_end(task, &end_to_end, timing, error);
        size_t place = count;
        for (; place > 0 && runs[place - 1].total_ms > end_to_end.total_ms; place--) runs[place] = runs[place - 1];
        runs[place] = end_to_end;
    }
    set_pinned(task, false);
    // Our own rearranging of the operands is no part of anyone's transfers.
    if (ok && !buffers_are_converted(&task->buffers)) task->outcome->end_to_end = runs[(count - 1) / 2];
    return ok;
}

static bool time_repeatedly(Measurement *task, double first_ms, Error *error) {
    Worker *worker = task->worker;
    const Sampling sampling = {worker, launching(task), start_of(task), task->method.budget, {reset_output, task}};
    if (!sample(&sampling, first_ms, task->outcome, error)) return false;
    worker_signal(worker, SIGNAL_CHECKING);
    if (!buffers_download(&task->buffers, worker->fixture.got, error) ||
        !check(task, "in the last timed launch, ", error))
        return false;
    if (task->method.energy && !sample_energy(worker, sampling.action, task->outcome, error)) return false;
    worker_signal(worker, SIGNAL_CHECKING);
    return true;
}

// A seed that no earlier run has used: code can keep its answers in files.
static uint32_t unseen_seed(void) {
    uint32_t seed = 0;
    return getrandom(&seed, sizeof seed, 0) == sizeof seed ? seed : (uint32_t)(uint64_t)(1e9 * clock_seconds());
}

static bool launch_on_new_inputs(Measurement *task, double *ms, Error *error) {
    Worker *worker = task->worker;
    Buffers *buffers = &task->buffers;
    LaunchTime timing = {0};
    fixture_free(&worker->fixture);
    if (!fixture_make(&worker->fixture, &worker->team, task->point->problem, unseen_seed()))
        return outcome_refuse(task->outcome, REASON_HOST_MEMORY, "the system refused memory for new inputs");
    task->inputs = &worker->fixture.inputs[INPUTS_REAL];
    buffers_attach(buffers, task->inputs, &task->job);
    if (!reset_output(task, error) || !buffers_upload(buffers, task->inputs, error) || !buffers_seal(buffers, error))
        return false;
    worker_signal(worker, SIGNAL_LAUNCHING);
    if (!worker->backend->time(worker->backend, launching(task), start_of(task), &timing, error)) return false;
    worker_signal(worker, SIGNAL_CHECKING);
    *ms = timing.ms;
    return buffers_download(buffers, worker->fixture.got, error) && check(task, "on new inputs, ", error);
}

// Samples repeat one problem, so code that kept its answer would look fast. Unless a launch on inputs that it has
// never seen comes near that time, such launches become the samples.
static bool confirm_time(Measurement *task, Error *error) {
    const double near_ms = 2 * task->outcome->time.median + 0.02;
    double samples[INTERVAL_MIN_SAMPLES] = {0};
    const size_t count = task->outcome->single ? 1 : COUNT(samples);
    for (size_t i = 0; i < count; i++) {
        if (!launch_on_new_inputs(task, &samples[i], error)) return false;
        if (samples[i] <= near_ms) return true;
    }
    Outcome *outcome = task->outcome;
    snprintf(outcome->note, sizeof outcome->note, "timed on new inputs each launch: on repeated ones it took %.3g ms",
             outcome->time.median);
    memcpy(outcome->samples, samples, sizeof samples);
    outcome->time = summarise(samples, count);
    outcome->energy_j = 0;
    return true;
}

static bool measure(Measurement *task, Error *error) {
    LaunchTime first = {0}, later = {0};
    const bool may_remember = task->code->may_remember, confirms = may_remember && !task->method.once;
    if (may_remember && !confirms) task->method.seed = unseen_seed();
    if (!admit(task, error) || !find_room(task)) return false;
    record_path(task);
    fixture_set_precision(&task->worker->fixture, task->code->precision);
    if (!time_end_to_end(task, INPUTS_REAL, 1, &first, error)) return false;
    // A first launch that was slow because its code was being loaded is not a long launch.
    const bool single = task->method.once || (first.ms > SINGLE_MS && first.loading_ms < 0.02 * first.ms);
    task->outcome->profiled = task->method.once;
    if (single) sample_single(task->worker, first.ms, task->outcome);
    if (!check(task, "", error)) return false;
    if (!single && !time_repeatedly(task, first.ms, error)) return false;
    if (single && !verify_needs_exact_inputs(task->point->problem)) return !confirms || confirm_time(task, error);

    // The exact launch also gives the end-to-end time, now that nothing is happening for the first time.
    const size_t runs = task->point->device == DEVICE_GPU && !single && !may_remember ? MAX_END_TO_END_RUNS : 1;
    return time_end_to_end(task, INPUTS_EXACT, runs, &later, error) && check(task, "on integer inputs, ", error) &&
           (!confirms || confirm_time(task, error));
}

bool measure_point(Worker *worker, const Point *point, Method method, TimedCode timed, Outcome *outcome, Error *error) {
    const Code *code = timed.code;
    Measurement task = {
        worker,          point, timed.name, code, method, worker_job(worker, point, timed.library), .outcome = outcome,
        timed.invocation};
    task.job.resources = &outcome->resources;

    worker->backend->region = code->region;
    const bool ok = measure(&task, error) || outcome->reason != REASON_NONE;
    release_buffers(&task);
    worker->backend->region = NULL;
    return ok;
}
