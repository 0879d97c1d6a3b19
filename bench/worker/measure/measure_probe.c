#include "bench/worker/measure/measure_probe.h"

#include "bench/host/memory.h"
#include "bench/worker/measure/sampler.h"
#include "cpu/topology.h"

enum { MIB = 1 << 20, PATTERN = 0x3d5a96c3 }; // zeros can move faster than real data

typedef struct {
    const Probe *probe;
    Job job;
    double work;
} ProbeRun;

static bool launch(void *context, Error *error) {
    ProbeRun *run = context;
    return run->probe->launch(&run->job, &run->work, error);
}

// For bandwidth, enough that caches and the cost of a launch hardly count, if the device has that to spare.
static size_t buffer_bytes(Backend *backend, const Point *point, const Probe *probe) {
    if (probe->kind == PROBE_TRANSFER) return 32 * MIB;
    if (probe->kind != PROBE_BANDWIDTH) return MIB;
    size_t mib = point->device == DEVICE_GPU ? 1024 : 128 + 4 * cache_bytes() / MIB;
    const size_t spare = backend->free_bytes(backend) / 4 / MIB;
    if (mib > spare) mib = spare;
    return (mib < 1 ? 1 : mib > 1024 ? 1024 : mib) * MIB;
}

static bool time_probe(Worker *worker, ProbeRun *run, Method method, Outcome *outcome, Error *error) {
    Backend *backend = worker->backend;
    const Sampling sampling = {worker, {launch, run}, START_WARM, method.budget};
    LaunchTime first = {0};
    if (!backend->fill(backend, (void *)run->job.first, run->job.n, PATTERN, error) ||
        !backend->fill(backend, run->job.out, run->job.n, PATTERN, error))
        return false;
    if (!backend->time(backend, sampling.action, START_FIRST, &first, error))
        return error->status == EXIT_MISSING && outcome_refuse(outcome, REASON_UNSUPPORTED, "%s", error->message);
    outcome->work = run->work;
    return sample(&sampling, first.ms, outcome, error);
}

bool measure_probe(Worker *worker, const Point *point, Method method, Outcome *outcome, Error *error) {
    Backend *backend = worker->backend;
    ProbeRun run = {&registry_probes(point->device)[point->index], backend->job};
    const bool transfer = run.probe->kind == PROBE_TRANSFER, pinned = run.probe->memory == MEMORY_PINNED;
    fixture_free(&worker->fixture);

    const size_t bytes = buffer_bytes(backend, point, run.probe);
    void *source = backend->allocate(backend, bytes), *target = backend->allocate(backend, bytes);
    void *host = transfer ? host_allocate(bytes) : NULL;
    if (host) host_fill(&worker->team, host, bytes, PATTERN);
    run.job.n = bytes;
    run.job.first = source;
    run.job.out = target;
    run.job.scratch = host;
    run.job.threads = point->threads;

    bool ok = false;
    if (!source || !target || (transfer && !host) || (pinned && !backend->pin(host, bytes))) {
        outcome_refuse(outcome, backend->when_full, "it needs two buffers of %zu MiB", bytes / MIB);
    } else {
        ok = time_probe(worker, &run, method, outcome, error);
        if (pinned) backend->unpin(host);
    }
    if (source) backend->release(backend, source, bytes);
    if (target) backend->release(backend, target, bytes);
    host_release(host, bytes);
    return ok || outcome->reason != REASON_NONE;
}
