// Times work on a stream with CUDA events, leaving out the host's launch latency.
#pragma once

#include <cuda_runtime_api.h>

#include "bench/worker/device/backend.h"

enum { MAX_LAPS = 4 };

// Start it as {0}.
typedef struct {
    Laps laps; // first, so that a pointer to it is a pointer to the whole
    cudaStream_t stream;
    cudaEvent_t start, stop, marks[2 * MAX_LAPS];
    size_t mark_count; // since the action began
    cudaError_t mark_status;
    volatile unsigned *released; // host memory that the gate kernel watches
    unsigned ticket;
    void *flush_buffer; // read to clear the cache
    size_t flush_bytes;
    double last_used;
} GpuTimer;

bool gpu_timer_open(GpuTimer *timer, const Job *job, size_t cache_bytes, Error *error);
bool gpu_timer_run(GpuTimer *timer, const Job *job, Action action, Start start, LaunchTime *timing, Error *error);
void gpu_timer_close(GpuTimer *timer);
