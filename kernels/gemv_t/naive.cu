// A thread for each element of y, which sums one column of A.
//
// Neighbouring threads read neighbouring elements, as they should. But there are only n threads: a tall matrix of
// 100 columns keeps one multiprocessor waiting on memory, and leaves the others idle.
#include "kernels/common/launch.cuh"

template <typename T>
static __global__ void gemv_t_naive(const T *a, const T *x, T *y, size_t m, size_t n, Origin origin) {
    const size_t column = flat_index(origin);
    if (column >= n) return;

    T sum = 0;
#pragma unroll 16 // as nvcc does unasked when the index is an int
    for (size_t i = 0; i < m; i++) sum += a[i * n + column] * x[i];
    y[column] = sum;
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    return launch_pieces(job, error, gemv_t_naive<T>, flat_grid(job, job->n), data.first, data.second, data.out, job->m,
                         job->n);
}

CODE_FOR_FLOATS(gemv_t_naive, .launch = run<T>)
