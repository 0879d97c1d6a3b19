// Readings of the GPU's clock come from one multiprocessor, whatever ran between them, and so give a real rate.
#include <cuda_runtime_api.h>
#include <stdlib.h>

#include "bench/worker/device/gpu_clock.h"
#include "kernels/common/cuda_ok.h"

enum { SKIPPED = 77 };

static bool rates_are_real(GpuClock *clock, const Job *job, void *buffer, Error *error) {
    for (size_t kib = 1; kib <= 100; kib++) { // each fill has one block more, to move where the next block lands
        if (!gpu_clock_begin_load(clock, job, error)) return false;
        const ClockReading before = clock->begun;
        if (!gpu_fill(job, buffer, kib << 10, 0, error) || !gpu_clock_end_load(clock, job, error) ||
            !gpu_clock_begin_load(clock, job, error))
            return false;
        const double mhz = clock_rate(before, clock->begun);
        if (mhz < 50 || mhz > 4000) return fail(error, EXIT_FINDING, "the clock reads %g MHz", mhz);
    }
    return true;
}

int main(void) {
    struct cudaDeviceProp card = {0};
    if (cudaGetDeviceProperties(&card, 0) != cudaSuccess && !getenv("GEMMLAB_REQUIRE_GPU")) return SKIPPED;
    const Job job = {.card = {10 * card.major + card.minor, card.multiProcessorCount}};
    GpuClock clock = {0};
    Error error = {0};
    void *buffer = NULL;
    const bool ok = cuda_ok(cudaMalloc(&buffer, 100 << 10), &error) && gpu_clock_open(&clock, &error) &&
                    rates_are_real(&clock, &job, buffer, &error);
    return ok ? EXIT_OK : (int)error_print(&error);
}
