// Weighted sums of a matrix's columns. This is the kernel of the tuned gemv-t; with no weights, it also adds up the
// partial results of any kernel that cuts its sums into splits. The order of the additions is fixed, so the result
// has the same bits on every run, as it would not with atomicAdd.
#pragma once

#include "kernels/common/dependent_launch.cuh"
#include "kernels/common/pack.cuh"

// Threads in x take WIDTH columns each. Threads and blocks in y take the rows in turn, and block s writes row s of
// `sums`.
template <typename T, int WIDTH, int STEPS, bool WEIGHTED>
static __global__ __launch_bounds__(1024, 1) void column_sums(const T *a, const T *weights, T *sums, size_t m,
                                                              size_t n) {
    using Columns = Pack<T, WIDTH>;
    const size_t column = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) * WIDTH;
    const unsigned stride = gridDim.y * blockDim.y;
    if constexpr (WEIGHTED)
        launch_dependents();
    else
        wait_for_primary();

    Columns sum = {};
    for (size_t row = blockIdx.y * blockDim.y + threadIdx.y; row < m && column < n; row += STEPS * stride) {
        // All the loads are issued before the first is used, so that they wait for memory together.
        const unsigned rows_left = static_cast<unsigned>(smaller(m - row, STEPS * stride));
        const T *from = a + row * n + column;
        Columns values[STEPS] = {};
        T weight[STEPS] = {};
#pragma unroll
        for (unsigned step = 0; step < STEPS; step++, from += stride * n) {
            if (step * stride < rows_left) values[step] = load<WIDTH>(from);
            if (WEIGHTED && step * stride < rows_left) weight[step] = weights[row + step * stride];
        }
#pragma unroll
        for (int step = 0; step < STEPS; step++)
            for (int i = 0; i < WIDTH; i++) sum.at[i] += values[step].at[i] * (WEIGHTED ? weight[step] : 1);
    }

    // Fold the block's rows of sums onto its first, FOLD into one at each barrier.
    constexpr unsigned FOLD = 4;
    Columns *mine = dynamic_shared<Columns>() + threadIdx.y * blockDim.x + threadIdx.x;
    *mine = sum;
    for (unsigned count = blockDim.y; count > 1;) {
        const unsigned kept = (count + FOLD - 1) / FOLD;
        __syncthreads();
        if (threadIdx.y < kept) {
#pragma unroll
            for (unsigned part = 1; part < FOLD; part++) {
                const Columns other = threadIdx.y + part * kept < count ? mine[part * kept * blockDim.x] : Columns{};
                for (int i = 0; i < WIDTH; i++) sum.at[i] += other.at[i];
            }
            *mine = sum;
        }
        count = kept;
    }
    if (threadIdx.y == 0 && column < n) store(sums + blockIdx.y * n + column, sum);
}

// out (n) = the sum of the rows of `splits` (count × n).
template <typename T>
static bool reduce_splits(const Job *job, const T *splits, T *out, size_t count, size_t n, Error *error) {
    constexpr int STEPS = 4;
    const unsigned rows = static_cast<unsigned>(smaller(divide_up(count, STEPS), 128)), columns = rows > 8 ? 8 : 32;
    const Grid grid = {divide_up(n, columns), 1, {columns, rows}, sizeof(T) * columns * rows};
    return launch_dependent(job, error, column_sums<T, 1, STEPS, false>, grid, splits, nullptr, out, count, n);
}
