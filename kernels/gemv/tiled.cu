// In `naive`, neighbouring threads read different rows. Here a block of X×Y threads takes Y rows, and X threads share
// each one, so that they read neighbouring elements. Their X partial sums meet in shared memory.
//
// X = 32 suits most matrices. With X far above n, most threads have nothing to read.
#include "kernels/common/launch.cuh"

template <typename T>
static __global__ void gemv_tiled(const T *a, const T *x, T *y, size_t m, size_t n, Origin origin) {
    T *sums = dynamic_shared<T>() + threadIdx.y * blockDim.x; // this row's
    const unsigned lane = threadIdx.x;
    const size_t row = (origin.x + blockIdx.x) * blockDim.y + threadIdx.y;

    T sum = 0;
    if (row < m)
        for (size_t j = lane; j < n; j += blockDim.x) sum += a[row * n + j] * x[j];
    sums[lane] = sum;

    // Fold the upper half of the sums onto the lower until one is left. Rounding up lets X be any number.
    for (unsigned count = blockDim.x; count > 1;) {
        const unsigned half = (count + 1) / 2;
        __syncthreads();
        if (lane + half < count) sums[lane] += sums[lane + half];
        count = half;
    }
    if (lane == 0 && row < m) y[row] = sums[0];
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const dim3 block = block_of(job);
    const Grid grid = {divide_up(job->m, block.y), 1, block, sizeof(T) * block.x * block.y};
    return launch_pieces(job, error, gemv_tiled<T>, grid, data.first, data.second, data.out, job->m, job->n);
}

CODE_FOR_FLOATS(gemv_tiled, .launch = run<T>)
