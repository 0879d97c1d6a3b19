// Weighted sums of a matrix's columns. This is the kernel of the tuned gemv-t; with no weights, it also adds up the
// partial results of any kernel that cuts its sums into slices. The order of the additions is fixed, so the result
// has the same bits on every run, as it would not with atomicAdd.
#pragma once

#include "kernels/pack.cuh"

// Threads in x take WIDTH columns each, threads in y take every blockDim.y-th row, and blocks in y take a slice of
// the rows each. Slice s writes row s of `sums`.
template <typename T, int WIDTH, int STEPS>
static __global__ __launch_bounds__(1024) void column_sums(const T *__restrict__ a, const T *__restrict__ weights,
                                                           T *__restrict__ sums, size_t m, size_t n) {
    using Columns = Pack<T, WIDTH>;
    const size_t column = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) * WIDTH;
    const size_t top = size_t{blockIdx.y} * blockDim.y * STEPS, stride = size_t{gridDim.y} * blockDim.y * STEPS;

    Columns sum = {};
    for (size_t first = top + threadIdx.y; first < m && column < n; first += stride) {
        // All the loads are issued before the first is used, so that they wait for memory together.
        Columns values[STEPS] = {};
        T weight[STEPS] = {};
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            const size_t row = first + step * blockDim.y;
            if (row < m) values[step] = load_once<WIDTH>(a + row * n + column);
            if (row < m) weight[step] = weights ? weights[row] : 1;
        }
#pragma unroll
        for (int step = 0; step < STEPS; step++)
            for (int i = 0; i < WIDTH; i++) sum.at[i] += values[step].at[i] * weight[step];
    }

    // Fold the block's rows of sums onto its first, eight into one at each barrier.
    Columns *mine = dynamic_shared<Columns>() + threadIdx.y * blockDim.x + threadIdx.x;
    *mine = sum;
    for (unsigned count = blockDim.y; count > 1;) {
        const unsigned kept = (count + 7) / 8;
        __syncthreads();
        if (threadIdx.y < kept) {
#pragma unroll
            for (unsigned part = 1; part < 8; part++) {
                if (threadIdx.y + part * kept >= count) break;
                const Columns other = mine[part * kept * blockDim.x];
                for (int i = 0; i < WIDTH; i++) sum.at[i] += other.at[i];
            }
            *mine = sum;
        }
        count = kept;
    }
    if (threadIdx.y == 0 && column < n) store(sums + blockIdx.y * n + column, sum);
}

// out (n) = the sum of the rows of `slices` (count × n).
template <typename T>
static bool add_slices(const Job *job, const T *slices, T *out, size_t count, size_t n, Error *error) {
    constexpr int STEPS = 4;
    const unsigned rows = static_cast<unsigned>(smaller(divide_up(count, STEPS), 128)), columns = rows > 8 ? 8 : 32;
    const Grid grid = {divide_up(n, columns), 1, {columns, rows}, sizeof(T) * columns * rows};
    return launch(job, error, column_sums<T, 1, STEPS>, grid, slices, nullptr, out, count, n);
}
