// The filter in constant memory, for `constant` and `tiled`.
#pragma once

#include "kernels/common/launch.cuh"

constexpr size_t WIDEST_FILTER = 127; // constant memory holds 64 KiB

static __constant__ float filter[WIDEST_FILTER * WIDEST_FILTER];

static bool filter_fits(const Job *job, Error *error) {
    return job->k <= WIDEST_FILTER ||
           fail(error, EXIT_USAGE, "constant memory holds a filter up to %zu wide", WIDEST_FILTER);
}

// This is work on an operand, so it is part of the time.
static bool copy_filter(const Job *job, Error *error) {
    const size_t bytes = job->k * job->k * sizeof(float);
    return cuda_ok(cudaMemcpyToSymbolAsync(filter, job->second, bytes, 0, cudaMemcpyDeviceToDevice, stream_of(job)),
                   error);
}
