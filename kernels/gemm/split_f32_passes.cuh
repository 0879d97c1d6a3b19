// The passes over the operands that come before the products of split_f32.cu. Each loads WIDTH elements at a time.
#pragma once

#include "kernels/common/dependent_launch.cuh"
#include "kernels/common/f16_parts.cuh"
#include "kernels/common/matrix.cuh"
#include "kernels/common/pack.cuh"

// Four neighbours in a row, with zeros for those outside the matrix.
template <int WIDTH>
__device__ Pack<float, 4> load_four(Matrix<const float> matrix, size_t row, size_t column) {
    Pack<float, 4> four = {};
    if (WIDTH == 4 && matrix.has(row, column)) four = load<4>(&matrix(row, column));
    for (int i = 0; i < 4 && WIDTH == 1; i++) four.at[i] = matrix.or_zero(row, column + i);
    return four;
}

constexpr unsigned ROW_LOADS = 4, MOST_ROW_THREADS = 1024;

// Calls visit(column, four) for this thread's share of a row, whose loads wait for memory together.
template <int WIDTH, typename Visit>
__device__ void walk_row(Matrix<const float> a, size_t row, size_t length, Visit visit) {
    const unsigned stride = 4 * blockDim.x;
    for (size_t column = size_t{4} * threadIdx.x; column < length; column += ROW_LOADS * stride) {
        Pack<float, 4> fours[ROW_LOADS];
#pragma unroll
        for (unsigned i = 0; i < ROW_LOADS; i++) fours[i] = load_four<WIDTH>(a, row, column + i * stride);
#pragma unroll
        for (unsigned i = 0; i < ROW_LOADS; i++)
            if (column + i * stride < length) visit(column + i * stride, fours[i]);
    }
}

// The warps in x share a row of A. They find its largest magnitude, and then read it again, from the cache, to write it
// as [low high]. The grid also clears the columns' magnitudes, for the next kernel.
template <int WIDTH>
static __global__ __launch_bounds__(MOST_ROW_THREADS) void split_rows(Matrix<const float> a, Matrix<__half> parts,
                                                                      unsigned *of_rows, Matrix<unsigned> of_columns,
                                                                      Origin origin) {
    __shared__ unsigned of_warps[MOST_ROW_THREADS / 32];
    launch_dependents();
    if (flat_index(origin) < of_columns.columns) of_columns.data[flat_index(origin)] = 0;
    const size_t row = (origin.x + blockIdx.x) * blockDim.y + threadIdx.y, depth = parts.columns / 2;
    const size_t length = row < a.rows ? depth : 0;

    unsigned largest = 0;
    walk_row<WIDTH>(a, row, length, [&](size_t, Pack<float, 4> four) {
        for (const float value : four.at) largest = max(largest, magnitude(value));
    });
    for (int distance = 16; distance > 0; distance /= 2)
        largest = max(largest, __shfl_xor_sync(~0u, largest, distance));
    const unsigned warps = blockDim.x / 32;
    if (threadIdx.x % 32 == 0) of_warps[threadIdx.y * warps + threadIdx.x / 32] = largest;
    __syncthreads();
    for (unsigned warp = 0; warp < warps; warp++) largest = max(largest, of_warps[threadIdx.y * warps + warp]);
    if (threadIdx.x == 0 && row < a.rows) of_rows[row] = largest;

    const float scale = power_of_two(shift_for(largest));
    walk_row<WIDTH>(a, row, length, [&](size_t column, Pack<float, 4> four) {
        const PairOfParts left = split_pair(four.at[0] * scale, four.at[1] * scale);
        const PairOfParts right = split_pair(four.at[2] * scale, four.at[3] * scale);
        store<2>(reinterpret_cast<unsigned *>(&parts(row, column)), {{bits_of(left.low), bits_of(right.low)}});
        store<2>(reinterpret_cast<unsigned *>(&parts(row, depth + column)),
                 {{bits_of(left.high), bits_of(right.high)}});
    });
}

constexpr unsigned SEARCH_WARPS = 8, SEARCH_COLUMNS = 4 * 32, SEARCH_LOADS = 8,
                   SEARCH_ROWS = SEARCH_WARPS * SEARCH_LOADS;

// A block searches SEARCH_COLUMNS of B, and blocks in y take turns at its rows. The order of the atomics does not
// matter to a maximum.
template <int WIDTH>
static __global__ void largest_in_columns(Matrix<const float> b, unsigned *of_columns) {
    __shared__ Pack<unsigned, 4> of_warps[SEARCH_WARPS][32];
    launch_dependents();
    const size_t left = size_t{blockIdx.x} * SEARCH_COLUMNS;
    Pack<unsigned, 4> largest = {};
    for (size_t row = blockIdx.y * SEARCH_ROWS + threadIdx.y; row < b.rows; row += gridDim.y * SEARCH_ROWS) {
        Pack<float, 4> fours[SEARCH_LOADS];
#pragma unroll
        for (unsigned i = 0; i < SEARCH_LOADS; i++)
            fours[i] = load_four<WIDTH>(b, row + i * SEARCH_WARPS, left + 4 * threadIdx.x);
#pragma unroll
        for (unsigned i = 0; i < 4 * SEARCH_LOADS; i++)
            largest.at[i % 4] = max(largest.at[i % 4], magnitude(fours[i / 4].at[i % 4]));
    }
    of_warps[threadIdx.y][threadIdx.x] = largest;
    __syncthreads();
    wait_for_primary();
    const unsigned column = threadIdx.y * 32 + threadIdx.x;
    if (column >= SEARCH_COLUMNS || left + column >= b.columns) return;
    unsigned most = 0;
    for (const auto &warp : of_warps) most = max(most, warp[column / 4].at[column % 4]);
    atomicMax(&of_columns[left + column], most);
}

// Writes A's parts, and the largest magnitude in each row of A and each column of B.
inline bool scan_operands(const Job *job, Matrix<__half> a_parts, unsigned *of_rows, unsigned *of_columns,
                          Error *error) {
    constexpr size_t FEWEST_THREADS = 256, SEARCH_BLOCKS_EACH = 4;
    const Matrices<float> data = matrices<float>(job);
    const unsigned lanes = smaller(round_up(divide_up(job->k, 4 * ROW_LOADS), 32), MOST_ROW_THREADS);
    const unsigned rows = larger(FEWEST_THREADS / lanes, 1);
    const Grid by_rows = {larger(divide_up(job->m, rows), divide_up(job->n, size_t{lanes} * rows)), 1, {lanes, rows}};
    const size_t strips = divide_up(job->n, SEARCH_COLUMNS);
    const size_t turns = larger(SEARCH_BLOCKS_EACH * job->card.multiprocessors / strips, 1);
    const Grid by_columns = {strips, smaller(turns, divide_up(job->k, SEARCH_ROWS)), {32, SEARCH_WARPS}};
    return launch_pieces(job, error, job->k % 4 ? split_rows<1> : split_rows<4>, by_rows, data.a, a_parts, of_rows,
                         Matrix<unsigned>{of_columns, 1, job->n}) &&
           launch_dependent(job, error, job->n % 4 ? largest_in_columns<1> : largest_in_columns<4>, by_columns, data.b,
                            of_columns);
}
