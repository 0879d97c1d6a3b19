// A thread for each element. x runs along a row of A, so a warp's loads are coalesced. Its stores go down a column of
// B, and each takes a 32-byte sector of its own. Exchanging x and y would only scatter the loads instead.
#include "kernels/common/launch.cuh"

template <typename T>
static __global__ void transpose_naive(const T *a, T *b, size_t m, size_t n, Origin origin) {
    const size_t row = (origin.y + blockIdx.y) * blockDim.y + threadIdx.y;
    const size_t column = (origin.x + blockIdx.x) * blockDim.x + threadIdx.x;
    if (row < m && column < n) b[column * m + row] = a[row * n + column];
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const dim3 block = block_of(job);
    const Grid grid = {divide_up(job->n, block.x), divide_up(job->m, block.y), block};
    return launch_pieces(job, error, transpose_naive<T>, grid, data.first, data.out, job->m, job->n);
}

CODE_FOR_FLOATS(transpose_naive, .launch = run<T>)
