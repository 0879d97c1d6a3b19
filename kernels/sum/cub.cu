// CUB's DeviceReduce. CUB is a library of headers that comes with the toolkit, so it is compiled in.
#define CCCL_DISABLE_NVTX // not every toolkit has NVTX's headers
#define NVTX_DISABLE      // the same, before CUDA 13
#define CCCL_DISABLE_EXCEPTIONS

// CUB includes <iostream>, whose start-up code needs libstdc++. Its include guard leaves it out.
#define _GLIBCXX_IOSTREAM // NOLINT(bugprone-reserved-identifier)
#include <ostream>

#include <cub/device/device_reduce.cuh>

#include "kernels/common/launch.cuh"

// Before CUDA 13, its headers compile only with exceptions on. Nothing here throws, so the C++ runtime's routines
// that unwind the stack may be missing.
asm(".weak __gxx_personality_v0, _Unwind_Resume");

namespace {

// Older versions count elements in an int. A longer vector goes in chunks, and CUB then adds their sums.
constexpr size_t CHUNK = size_t{1} << 30;

// With no workspace, it only sets `bytes` to what it needs.
template <typename T>
cudaError_t reduce(const Job *job, void *workspace, size_t &bytes, const T *x, T *sum, size_t n) {
    return cub::DeviceReduce::Sum(workspace, bytes, x, sum, static_cast<int>(n), stream_of(job));
}

// The scratch memory holds the chunks' sums, and then CUB's workspace.
template <typename T>
size_t workspace_offset(const Job *job) {
    return round_up(divide_up(job->n, CHUNK) * sizeof(T), 256);
}

// If CUB fails here, it fails in `run` too, which reports it.
template <typename T>
size_t scratch_bytes(const Job *job) {
    size_t bytes = 0;
    reduce<T>(job, nullptr, bytes, nullptr, nullptr, smaller(job->n, CHUNK));
    return workspace_offset<T>(job) + bytes;
}

template <typename T>
bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const size_t chunks = divide_up(job->n, CHUNK), offset = workspace_offset<T>(job);
    void *workspace = static_cast<char *>(job->scratch) + offset;
    size_t bytes = scratch_bytes<T>(job) - offset;
    T *sums = chunks > 1 ? data.scratch : data.out;
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        const size_t start = chunk * CHUNK, count = smaller(CHUNK, job->n - start);
        if (!cuda_ok(reduce(job, workspace, bytes, data.first + start, sums + chunk, count), error)) return false;
    }
    return chunks == 1 || cuda_ok(reduce<T>(job, workspace, bytes, sums, data.out, chunks), error);
}

} // namespace

CODE_FOR_FLOATS_AND_I32(sum_cub, .scratch_bytes = scratch_bytes<T>, .launch = run<T>)
