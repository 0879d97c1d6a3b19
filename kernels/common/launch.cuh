// What every kernel's launcher shares: checked launches, grids of any size, and the bridge to the C interface.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

extern "C" {
#include "core/variant.h"
#include "kernels/common/cuda_ok.h"
}

__host__ __device__ constexpr size_t divide_up(size_t count, size_t step) { return (count + step - 1) / step; }
__host__ __device__ constexpr size_t round_up(size_t count, size_t step) { return divide_up(count, step) * step; }
__host__ __device__ constexpr size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
__host__ __device__ constexpr size_t larger(size_t a, size_t b) { return a > b ? a : b; }

// A job's pointers, with their type.
template <typename T>
struct Operands {
    const T *first, *second;
    T *out, *scratch;
};

template <typename T>
Operands<T> operands(const Job *job) {
    return {static_cast<const T *>(job->first), static_cast<const T *>(job->second), static_cast<T *>(job->out),
            static_cast<T *>(job->scratch)};
}

inline cudaStream_t stream_of(const Job *job) { return static_cast<cudaStream_t>(job->stream); }
inline dim3 block_of(const Job *job) { return {job->block.x, job->block.y}; }

struct Grid {
    size_t x, y; // in blocks
    dim3 block;
    size_t shared_bytes = 0;
    unsigned z = 1;
};

inline bool record_resources(const Job *job, const void *kernel, Grid grid, Error *error) {
    if (!job->resources || job->resources->registers) return true; // not wanted, or not the first kernel
    const int threads = static_cast<int>(grid.block.x * grid.block.y);
    cudaFuncAttributes attributes;
    int blocks = 0;
    if (!cuda_ok(cudaFuncGetAttributes(&attributes, kernel), error) ||
        !cuda_ok(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, grid.shared_bytes), error))
        return false;
    *job->resources = {attributes.numRegs, attributes.sharedSizeBytes + grid.shared_bytes,
                       occupancy_pct(job->card, blocks, threads)};
    return true;
}

// For a variant's small kernels, whose resources must not be recorded as those of its main one.
inline Job unrecorded(const Job *job) {
    Job copy = *job;
    copy.resources = nullptr;
    return copy;
}

// kernel<<<grid, block, shared, stream>>>(arguments...), checked. A launch that the GPU refuses reports nothing
// unless it is asked, and leaves the output as it was.
template <typename... Parameters, typename... Arguments>
bool launch(const Job *job, Error *error, void (*kernel)(Parameters...), Grid grid, Arguments... arguments) {
    if (!record_resources(job, reinterpret_cast<const void *>(kernel), grid, error)) return false;
    const dim3 blocks(static_cast<unsigned>(grid.x), static_cast<unsigned>(grid.y), grid.z);
    kernel<<<blocks, grid.block, grid.shared_bytes, stream_of(job)>>>(arguments...);
    return cuda_ok(cudaGetLastError(), error);
}

// What the <<< >>> syntax has no place for. Both need compute capability 9.0.
struct LaunchSettings {
    dim3 cluster;
    bool starts_early; // see dependent_launch.cuh
};

#if CUDART_VERSION >= 11080
template <typename... Parameters, typename... Arguments>
bool launch_with(const Job *job, Error *error, LaunchSettings settings, void (*kernel)(Parameters...), Grid grid,
                 Arguments... arguments) {
    cudaLaunchAttribute attributes[2] = {};
    unsigned count = 0;
    if (const dim3 cluster = settings.cluster; cluster.x * cluster.y > 1) {
        attributes[count].id = cudaLaunchAttributeClusterDimension;
        attributes[count++].val.clusterDim = {cluster.x, cluster.y, 1};
    }
    if (settings.starts_early) {
        attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attributes[count++].val.programmaticStreamSerializationAllowed = 1;
    }
    const dim3 blocks(static_cast<unsigned>(grid.x), static_cast<unsigned>(grid.y), grid.z);
    const cudaLaunchConfig_t configuration = {blocks, grid.block, grid.shared_bytes, stream_of(job), attributes, count};
    return record_resources(job, reinterpret_cast<const void *>(kernel), grid, error) &&
           cuda_ok(cudaLaunchKernelEx(&configuration, kernel, arguments...), error);
}
#else
// An older toolkit has no code for 9.0, so no kernel asks for either.
template <typename... Rest>
bool launch_with(const Job *, Error *error, LaunchSettings, Rest...) {
    return cuda_ok(cudaErrorNotSupported, error);
}
#endif

// Where a launch's block (0, 0) lies in the whole grid. It is (0, 0) unless the grid had to be cut up.
struct Origin {
    size_t x, y;
};

// A grid may have only 65,535 blocks in y, and 2³¹ − 1 in x. This runs a larger one as several launches, passing
// each its Origin as the last argument.
template <typename... Parameters, typename... Arguments>
bool launch_pieces(const Job *job, Error *error, void (*kernel)(Parameters...), Grid grid, Arguments... arguments) {
    constexpr size_t MAX_X = INT32_MAX, MAX_Y = UINT16_MAX;
    for (size_t y = 0; y < grid.y; y += MAX_Y) {
        for (size_t x = 0; x < grid.x; x += MAX_X) {
            const Grid piece = {smaller(MAX_X, grid.x - x), smaller(MAX_Y, grid.y - y), grid.block, grid.shared_bytes};
            if (!launch(job, error, kernel, piece, arguments..., Origin{x, y})) return false;
        }
    }
    return true;
}

// A grid of the job's blocks with a thread for each of `count` elements, whatever the blocks' shape.
inline Grid flat_grid(const Job *job, size_t count) {
    return {divide_up(count, size_t{job->block.x} * job->block.y), 1, block_of(job)};
}

// This thread's element in a flat_grid.
__device__ inline size_t flat_index(Origin origin) {
    return (origin.x + blockIdx.x) * (blockDim.x * blockDim.y) + threadIdx.y * blockDim.x + threadIdx.x;
}

// The shared memory whose size the launch gave. An `extern __shared__` array cannot itself be of a template's type.
template <typename T>
__device__ T *dynamic_shared() {
    extern __shared__ __align__(16) unsigned char bytes[];
    return reinterpret_cast<T *>(bytes);
}

// Define a variant's Code for each of its types, from hooks written in terms of T:
//
//   CODE_FOR_FLOATS(gemv_naive, .launch = run<T>)
//
// i32 is computed as uint32_t, which has the same bits and whose overflow is defined to wrap.
#define CODE_FOR(name, Number, ...)                                                                                    \
    namespace name##_scope {                                                                                           \
        using T = Number;                                                                                              \
        extern "C" const Code name = {__VA_ARGS__};                                                                    \
    }
#define CODE_FOR_FLOATS(name, ...) CODE_FOR(name##_f32, float, __VA_ARGS__) CODE_FOR(name##_f64, double, __VA_ARGS__)
#define CODE_FOR_FLOATS_AND_I32(name, ...)                                                                             \
    CODE_FOR_FLOATS(name, __VA_ARGS__) CODE_FOR(name##_i32, uint32_t, __VA_ARGS__)
