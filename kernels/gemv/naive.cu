// A thread for each element of y, which sums one row of A.
//
// At each step the 32 threads of a warp read 32 different rows, n elements apart: 32 requests where one would do.
// And a matrix with few rows gives the GPU few threads.
#include "kernels/common/launch.cuh"

template <typename T>
static __global__ void gemv_naive(const T *a, const T *x, T *y, size_t m, size_t n, Origin origin) {
    const size_t row = flat_index(origin);
    if (row >= m) return;

    T sum = 0;
#pragma unroll 16 // as nvcc does unasked when the index is an int
    for (size_t j = 0; j < n; j++) sum += a[row * n + j] * x[j];
    y[row] = sum;
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    return launch_pieces(job, error, gemv_naive<T>, flat_grid(job, job->m), data.first, data.second, data.out, job->m,
                         job->n);
}

CODE_FOR_FLOATS(gemv_naive, .launch = run<T>)
