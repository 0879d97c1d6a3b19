// f16 and bf16 gemm on Hopper: the pipeline of hopper_pipeline.cuh, with the sums rounded and sent to C by the TMA.
#pragma once

#include "kernels/gemm/hopper_pipeline.cuh"

namespace hopper {

// With room for a whole tile on its way out, no warp waits for the TMA before it starts the next tile.
template <int COLUMNS, int STAGES>
struct RingAndOutput : Ring<COLUMNS, STAGES> {
    Box<WARP_ROWS> out[CONSUMERS][COLUMNS / BOX_COLUMNS];
};

// Each takes nearly all of a multiprocessor's 227 KiB.
using Wide = RingAndOutput<256, 3>;
using Narrow = RingAndOutput<128, 6>;

// Rounds the 16×16 sums that a warp holds, 8 in each thread, into a box. Each lane names a 16-byte piece of a row.
template <typename T>
__device__ void put_square(Box<WARP_ROWS> &box, unsigned square, const float *sums) {
    const unsigned lane = threadIdx.x % 32, row = lane % 16, piece = (2 * square + lane / 16) ^ (row % 8);
    unsigned pairs[4];
#pragma unroll
    for (int i = 0; i < 4; i++) pairs[i] = round_pair<T>(sums[2 * i], sums[2 * i + 1]);
    const unsigned place = shared_address(&box.at[row][8 * piece]);
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};"
                 :
                 : "r"(place), "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
                 : "memory");
}

// Each warp sends its own rows, so no warp waits for another.
template <typename T, typename Shared>
__device__ void consume(const Source &source, Shared &shared, int steps, const CUtensorMap &c) {
    const int warp = this_warp();
    const bool leads = threadIdx.x % 32 == 0;
    Cursor<Shared> cursor;
    float sums[Shared::COLUMNS / 2] = {};
    for_each_tile<Shared>(source, [&](int top, int left) {
        multiply<T>(shared, cursor, steps, sums);
        if (leads) wait_for_stores();
        __syncwarp();
#pragma unroll
        for (int i = 0; i < Shared::BOXES; i++) {
            Box<WARP_ROWS> &box = shared.out[warp][i];
#pragma unroll
            for (int square = 0; square < 4; square++) put_square<T>(box, square, &sums[32 * i + 8 * square]);
            publish_shared();
            __syncwarp();
            if (leads) store_box(&box, c, top + warp * WARP_ROWS, left + i * BOX_COLUMNS);
        }
    });
    if (leads) wait_for_stores();
}

template <typename T, typename Shared>
static __global__ WGMMA_BOUNDS(THREADS) void gemm_wgmma(const IN_PLACE Source source, int steps,
                                                        const IN_PLACE CUtensorMap c) {
    if constexpr (HAS_WGMMA) {
        Shared &shared = aligned_shared<Shared>();
        shared.set_up();
        if (this_warp() < CONSUMERS)
            consume<T>(source, shared, steps, c);
        else
            produce(source, shared, steps, [](int step) { return Step{step * DEPTH, step * DEPTH}; });
    }
}

template <typename T, typename Shared>
bool run_tiles(const Job *job, Error *error) {
    const Matrices<T> data = matrices<T>(job);
    const int steps = static_cast<int>(divide_up(job->k, DEPTH));
    CUtensorMap c;
    return map_matrix(&c, data.c.data, job->m, job->n, WARP_ROWS, error) &&
           launch_pairs<Shared>(job, error, gemm_wgmma<T, Shared>, data.a, data.b, steps, c);
}

template <typename T>
bool suits(const Job *job) {
    return has_wgmma(gemm_wgmma<T, Wide>) && tma_can_address(job->m, job->k) && tma_can_address(job->k, job->n);
}

// A narrow tile takes about 0.6 of a wide one's time, but a small matrix has too few wide ones to go round.
template <typename T>
bool run(const Job *job, Error *error) {
    const bool narrow = 6 * count_waves(job, Narrow::COLUMNS) < 10 * count_waves(job, Wide::COLUMNS);
    return narrow ? run_tiles<T, Narrow>(job, error) : run_tiles<T, Wide>(job, error);
}

} // namespace hopper
