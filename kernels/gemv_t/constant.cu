// In `naive`, every thread of a warp reads the same x[i] at once, which is what constant memory is made for.
//
// It holds only 64 KiB, so a long x goes in chunks, with a copy and a launch for each. All the loads that a thread
// has in flight are now of A, which helps a little. But there are still only n threads.
#include "kernels/common/launch.cuh"

constexpr size_t CHUNK = 4096;

template <typename T>
static __constant__ T weights[CHUNK];

// Sums `rows` rows of A onto y, or into y if they are the first.
template <typename T>
static __global__ void gemv_t_constant(const T *a, T *y, size_t rows, size_t n, bool first, Origin origin) {
    const size_t column = flat_index(origin);
    if (column >= n) return;

    T sum = first ? 0 : y[column];
#pragma unroll 16 // as nvcc does unasked when the index is an int
    for (size_t i = 0; i < rows; i++) sum += a[i * n + column] * weights<T>[i];
    y[column] = sum;
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    // The stream keeps the order: a chunk is not overwritten until the kernel that reads it has finished.
    for (size_t start = 0; start < job->m; start += CHUNK) {
        const size_t rows = smaller(CHUNK, job->m - start);
        const cudaError_t copied = cudaMemcpyToSymbolAsync(weights<T>, data.second + start, rows * sizeof(T), 0,
                                                           cudaMemcpyDeviceToDevice, stream_of(job));
        if (!cuda_ok(copied, error) || !launch_pieces(job, error, gemv_t_constant<T>, flat_grid(job, job->n),
                                                      data.first + start * job->n, data.out, rows, job->n, start == 0))
            return false;
    }
    return true;
}

CODE_FOR_FLOATS(gemv_t_constant, .launch = run<T>)
