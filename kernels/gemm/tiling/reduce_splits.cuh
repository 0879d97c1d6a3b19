// The second kernel of split-K. It adds the partial sums in a fixed order, so the result has the same bits on every
// run, as it would not with atomicAdd.
#pragma once

#include "kernels/common/dependent_launch.cuh"
#include "kernels/common/pack.cuh"
#include "kernels/gemm/tiling/schedule.cuh"

constexpr unsigned REDUCTION_THREADS = 256, REDUCTION_LOADS = 4;

// Blocks in y take a tile each. A team of 2^team_bits lanes shares a pack of its elements, and takes turns at the
// splits.
template <typename Sum, typename T>
static __global__ __launch_bounds__(REDUCTION_THREADS) void gemm_reduce_splits(Schedule schedule, Divisor by_columns,
                                                                               const Sum *partial, T *out,
                                                                               unsigned team_bits) {
    constexpr int WIDTH = WIDEST<Sum>;
    const unsigned team = 1 << team_bits, teams = 32 >> team_bits; // in a warp
    const unsigned lane = threadIdx.x % 32, warp = (blockIdx.x * REDUCTION_THREADS + threadIdx.x) / 32;
    const unsigned element = (warp * teams + (lane & (teams - 1))) * WIDTH, member = lane * team / 32;
    const unsigned row = by_columns.quotient(element), column = element - row * schedule.columns;
    const Matrix<T> c = schedule.in_output(schedule.corner(schedule.whole + blockIdx.y), out);
    const unsigned splits = c.has(row, column) ? schedule.splits : 0;
    const size_t stride = size_t{schedule.split_tiles} * schedule.area();
    const Sum *from = partial + member * stride + size_t{blockIdx.y} * schedule.area() + element;
    T *const to = &c(row, column);
    wait_for_primary();

    Pack<Sum, WIDTH> sum = {};
#pragma unroll 1
    for (unsigned split = member; split < splits; split += REDUCTION_LOADS * team) {
        // All the loads are issued before the first is used, so that they wait for memory together.
        Pack<Sum, WIDTH> parts[REDUCTION_LOADS] = {};
#pragma unroll
        for (unsigned i = 0; i < REDUCTION_LOADS; i++, from += team * stride)
            if (split + i * team < splits) parts[i] = load<WIDTH>(from);
#pragma unroll
        for (unsigned i = 0; i < REDUCTION_LOADS * WIDTH; i++) sum.at[i % WIDTH] += parts[i / WIDTH].at[i % WIDTH];
    }
#pragma unroll 1
    for (unsigned distance = teams; distance < 32; distance *= 2)
        for (Sum &value : sum.at) value += __shfl_xor_sync(~0u, value, static_cast<int>(distance));
    if (member > 0 || splits == 0) return;

    Pack<T, WIDTH> rounded;
    for (int i = 0; i < WIDTH; i++) rounded.at[i] = static_cast<T>(sum.at[i]);
    if (schedule.n % WIDTH == 0) return store(to, rounded);
    for (int i = 0; i < WIDTH; i++)
        if (column + i < c.columns) to[i] = rounded.at[i];
}

// Follows the kernel that left the partial sums, if the schedule has any.
template <typename Sum, typename T>
static bool reduce_splits(const Job *job, const Schedule &schedule, const Sum *partial, T *c, Error *error) {
    if (schedule.split_tiles == 0) return true;
    const size_t packs = smaller(job->m, schedule.rows) * schedule.columns / WIDEST<Sum>;
    // Teams grow while they have splits to share and the GPU has threads to spare.
    const size_t spare = size_t{512} * job->card.multiprocessors / (packs * schedule.split_tiles);
    unsigned team_bits = 0;
    while (team_bits < 4 && REDUCTION_LOADS << team_bits < schedule.splits && 1u << team_bits <= spare) team_bits++;
    const Grid grid = {divide_up(packs << team_bits, REDUCTION_THREADS), schedule.split_tiles, REDUCTION_THREADS};
    return launch_dependent(job, error, gemm_reduce_splits<Sum, T>, grid, schedule, Divisor(schedule.columns), partial,
                            c, team_bits);
}
