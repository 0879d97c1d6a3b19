#include <omp.h>

#include "bench/host/memory.h"
#include "bench/host/quota.h"
#include "bench/worker/device/backend.h"
#include "core/clock.h"
#include "core/list.h"

static size_t free_bytes(Backend *backend) {
    (void)backend;
    return memory_available("");
}

static void *allocate_buffer(Backend *backend, size_t bytes) {
    (void)backend;
    return host_allocate(bytes);
}

static void release(Backend *backend, void *buffer, size_t bytes) {
    (void)backend;
    host_release(buffer, bytes);
}

static bool copy(Backend *backend, void *to, const void *from, size_t bytes, Error *error) {
    (void)error;
    host_copy(backend->team, to, from, bytes);
    return true;
}

static bool fill(Backend *backend, void *buffer, size_t bytes, uint32_t word, Error *error) {
    (void)error;
    host_fill(backend->team, buffer, bytes, word);
    return true;
}

static bool fingerprint(Backend *backend, const void *buffer, size_t bytes, uint64_t *sum, Error *error) {
    (void)error;
    *sum = host_fingerprint(backend->team, buffer, bytes);
    return true;
}

// A CPU's caches are left as they are: there is no portable way to clear them all.
static bool time_action(Backend *backend, Action action, Start start, LaunchTime *timing, Error *error) {
    (void)backend, (void)start;
    const double begun = clock_seconds();
    const bool ok = action.run(action.context, error);
    const double ms = ms_since(begun);
    *timing = (LaunchTime){.ms = ms > 1e-6 ? ms : 1e-6}; // a coarse clock may not have moved
    return ok;
}

// OpenMP's idle threads spin for a while, or for ever under OMP_WAIT_POLICY=active. This ends them.
static void rest(Backend *backend) {
    (void)backend;
    omp_pause_resource_all(omp_pause_soft);
}

static void close_backend(Backend *backend) { free(backend); }

static Reason refuse(Backend *backend, const Point *point, Error *error) {
    (void)backend;
    if (point->threads <= omp_get_thread_limit()) return REASON_NONE;
    error_set(error, EXIT_USAGE, "OMP_THREAD_LIMIT allows only %d threads", omp_get_thread_limit());
    return REASON_UNSUPPORTED;
}

Backend *cpu_backend_open(const ThreadTeam *team) {
    omp_set_dynamic(false); // a row's number of threads must be the number that ran
    Backend *backend = allocate(1, sizeof *backend);
    *backend = (Backend){.team = team,
                         .when_full = REASON_HOST_MEMORY,
                         .free_bytes = free_bytes,
                         .allocate = allocate_buffer,
                         .release = release,
                         .copy = copy,
                         .fill = fill,
                         .fingerprint = fingerprint,
                         .time = time_action,

                         .rest = rest,
                         .close = close_backend,
                         .refuse = refuse};
    return backend;
}
