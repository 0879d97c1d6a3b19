#include "bench/worker/device/gpu_clock.h"

#include <cuda_runtime_api.h>

#include "core/clock.h"
#include "kernels/common/cuda_ok.h"

// Older cards tell the time to a microsecond, so the idle clock is counted for some hundreds of them.
static const double COUNTING_SECONDS = 5e-4, REST_SECONDS = 0.4;

static void sleep_until(double seconds) {
    double left = seconds - clock_seconds();
    while (left > 0) {
        nanosleep(&(struct timespec){(time_t)left, (long)(1e9 * (left - (double)(time_t)left))}, NULL);
        left = seconds - clock_seconds();
    }
}

static bool take_reading(const GpuClock *clock, const Job *job, ClockReading *reading, Error *error) {
    *clock->latest = (ClockReading){0};
    if (!gpu_read_clock(job, clock->latest, error) || !cuda_ok(cudaStreamSynchronize(job->stream), error)) return false;
    *reading = *clock->latest;
    return true;
}

bool gpu_clock_open(GpuClock *clock, Error *error) {
    return cuda_ok(cudaHostAlloc((void **)&clock->latest, sizeof *clock->latest, cudaHostAllocMapped), error);
}

bool gpu_clock_begin_load(GpuClock *clock, const Job *job, Error *error) {
    return take_reading(clock, job, &clock->begun, error);
}

bool gpu_clock_end_load(GpuClock *clock, const Job *job, Error *error) {
    ClockReading ended, later;
    if (!take_reading(clock, job, &ended, error)) return false;
    const double now = clock_seconds();
    sleep_until(now + COUNTING_SECONDS);
    if (!take_reading(clock, job, &later, error)) return false;
    if (clock_sagged(clock->begun, ended, later)) clock->rest_ends = now + REST_SECONDS;
    return true;
}

void gpu_clock_rest(const GpuClock *clock) { sleep_until(clock->rest_ends); }

void gpu_clock_close(GpuClock *clock) { cudaFreeHost((void *)clock->latest); }
