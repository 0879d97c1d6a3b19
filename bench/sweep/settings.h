// What the user asked of a sweep.
#pragma once

#include "bench/sweep/presets.h"
#include "bench/user/kernel_file.h"
#include "bench/worker/protocol/protocol.h"

typedef enum { GPUS_FIRST, GPUS_ONE, GPUS_ALL, GPUS_NONE } GpuChoice;

typedef struct {
    const Preset *preset;
    const Filters *filters;
    KernelFiles kernels;
    GpuChoice gpus;
    int gpu; // with GPUS_ONE
    Method method;
    bool counters; // Nsight Compute's are wanted
    // A point is skipped if one launch is predicted to take longer; INFINITY for no limit.
    double max_time[DEVICE_COUNT];
    double timeout; // a launch is stopped after this long; 0 to derive that from the prediction
} Settings;
