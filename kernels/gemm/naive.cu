// A thread for each element of C.
//
// x runs along a row, so the threads of a warp read neighbouring elements of B, which the memory system serves as
// one request, and share one element of A. That is why a block such as 1x256 is many times slower than 256x1.
#include "kernels/common/launch.cuh"

template <typename T>
static __global__ void gemm_naive(const T *a, const T *b, T *c, size_t m, size_t n, size_t k, Origin origin) {
    const size_t row = (origin.y + blockIdx.y) * blockDim.y + threadIdx.y;
    const size_t column = (origin.x + blockIdx.x) * blockDim.x + threadIdx.x;
    if (row >= m || column >= n) return; // the grid is rounded up, so the last blocks overhang C

    T sum = 0;
#pragma unroll 16 // as nvcc does unasked when the index is an int
    for (size_t p = 0; p < k; p++) sum += a[row * k + p] * b[p * n + column];
    c[row * n + column] = sum;
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const dim3 block = block_of(job);
    const Grid grid = {divide_up(job->n, block.x), divide_up(job->m, block.y), block};
    return launch_pieces(job, error, gemm_naive<T>, grid, data.first, data.second, data.out, job->m, job->n, job->k);
}

CODE_FOR_FLOATS_AND_I32(gemm_naive, .launch = run<T>)
