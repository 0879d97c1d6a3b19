#include "bench/worker/device/gpu_timer.h"

#include "core/clock.h"
#include "core/list.h"
#include "kernels/common/cuda_ok.h"
#include "kernels/common/instruments.h"

// An idle GPU drops its clocks, and takes a while under load to raise them again.
static const double IDLE_SECONDS = 1, WAKE_SECONDS = 0.1;

static void mark_lap(Laps *laps) {
    GpuTimer *timer = (GpuTimer *)laps;
    if (timer->mark_count < COUNT(timer->marks) && timer->mark_status == cudaSuccess)
        timer->mark_status = cudaEventRecord(timer->marks[timer->mark_count], timer->stream);
    timer->mark_count++;
}

bool gpu_timer_open(GpuTimer *timer, const Job *job, size_t cache_bytes, Error *error) {
    timer->laps.mark = mark_lap;
    timer->stream = job->stream;
    for (size_t i = 0; i < COUNT(timer->marks); i++)
        if (!cuda_ok(cudaEventCreate(&timer->marks[i]), error)) return false;
    timer->flush_bytes = 4 * cache_bytes;
    if (!cuda_ok(cudaEventCreate(&timer->start), error) || !cuda_ok(cudaEventCreate(&timer->stop), error) ||
        !cuda_ok(cudaHostAlloc((void **)&timer->released, sizeof *timer->released, cudaHostAllocMapped), error) ||
        !cuda_ok(cudaMalloc(&timer->flush_buffer, timer->flush_bytes), error))
        return false;
    *timer->released = timer->ticket;
    return gpu_fill(job, timer->flush_buffer, timer->flush_bytes, 0x5a3c96e1, error);
}

// Clearing the cache by writing would leave it full of dirty lines, and the timed kernel would pay to evict them.
static bool flush_l2(const GpuTimer *timer, const Job *job, Error *error) {
    return gpu_read(job, timer->flush_buffer, timer->flush_bytes, timer->flush_buffer, error);
}

static bool wake(const GpuTimer *timer, const Job *job, Error *error) {
    const double begun = clock_seconds();
    if (begun - timer->last_used < IDLE_SECONDS) return true;
    while (clock_seconds() - begun < WAKE_SECONDS)
        if (!flush_l2(timer, job, error) || !cuda_ok(cudaStreamSynchronize(job->stream), error)) return false;
    return true;
}

static bool add_span(cudaEvent_t from, cudaEvent_t to, LaunchTime *timing, Error *error) {
    float ms = 0;
    if (!cuda_ok(cudaEventElapsedTime(&ms, from, to), error)) return false;
    timing->ms += (double)ms;
    return true;
}

static bool read_events(const GpuTimer *timer, LaunchTime *timing, Error *error) {
    timing->ms = 0;
    if (!cuda_ok(timer->mark_status, error) || !cuda_ok(cudaEventSynchronize(timer->stop), error)) return false;
    if (timer->mark_count == 0) return add_span(timer->start, timer->stop, timing, error);
    if (timer->mark_count % 2 != 0 || timer->mark_count > COUNT(timer->marks))
        return fail(error, EXIT_INTERNAL, "a launch made %zu marks: it must make two for each lap, in at most %d laps",
                    timer->mark_count, MAX_LAPS);
    for (size_t i = 0; i < timer->mark_count; i += 2)
        if (!add_span(timer->marks[i], timer->marks[i + 1], timing, error)) return false;
    return true;
}

// On an H100, work of two kernels takes a microsecond more or less as the count of all launches so far runs through a
// cycle of four. With the cache's clearing and one gate, all its samples would fall on one place in that cycle. A
// second gate in every fourth sample takes any work through all four places equally.
static bool close_gate(GpuTimer *timer, const Job *job, Error *error) {
    const int gates = ++timer->ticket % 4 == 0 ? 2 : 1;
    for (int i = 0; i < gates; i++)
        if (!gpu_gate(job, timer->released, timer->ticket, error)) return false;
    return true;
}

// The gate holds the stream until both events and the work between them are queued, so the GPU never waits for the
// host between the events.
//
// An action that waits goes without. Work that it sends to another stream would run while the gate stood, and be over
// before the first event. It starts on an idle GPU instead, and its time includes the host's.
static bool make_ready(GpuTimer *timer, const Job *job, Action action, Start start, Error *error) {
    if (!wake(timer, job, error) || (start == START_COLD && !flush_l2(timer, job, error))) return false;
    return action.waits ? cuda_ok(cudaStreamSynchronize(job->stream), error) : close_gate(timer, job, error);
}

// A first launch has no gate: loading its code can wait for the gate to end.
bool gpu_timer_run(GpuTimer *timer, const Job *job, Action action, Start start, LaunchTime *timing, Error *error) {
    if (start != START_FIRST && !make_ready(timer, job, action, start, error)) return false;
    timer->mark_count = 0;
    const double begun = clock_seconds();
    const bool queued = cuda_ok(cudaEventRecord(timer->start, job->stream), error) &&
                        action.run(action.context, error) && cuda_ok(cudaEventRecord(timer->stop, job->stream), error);
    *timer->released = timer->ticket;
    timing->loading_ms = ms_since(begun);

    if (!queued || !read_events(timer, timing, error)) return false;
    if (start != START_FIRST) timer->last_used = clock_seconds();
    return true;
}

void gpu_timer_close(GpuTimer *timer) {
    if (timer->start) cudaEventDestroy(timer->start);
    if (timer->stop) cudaEventDestroy(timer->stop);
    for (size_t i = 0; i < COUNT(timer->marks); i++)
        if (timer->marks[i]) cudaEventDestroy(timer->marks[i]);
    cudaFreeHost((void *)timer->released);
    cudaFree(timer->flush_buffer);
}
