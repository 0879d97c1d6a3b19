// A thread of `tuned` makes one multiply-add with an instruction. With the tensor cores, a warp makes 4,096: it
// multiplies two 16×16 squares of f16 or bf16, and adds the product to a square of f32.
//
// This kernel uses CUDA's WMMA interface, in which a "fragment" is such a square, spread over a warp's registers. It
// runs on any card from compute capability 7.0, at any shape. Hopper has a faster way: see hopper/pipeline.cuh.
#pragma once

#include <mma.h>

#include "kernels/common/narrow.cuh"
#include "kernels/gemm/hopper/tensor.cuh"
#include "kernels/gemm/tiling/narrow_scratch.cuh"
#include "kernels/gemm/tiling/reduce_splits.cuh"
#include "kernels/gemm/tiling/scheduler.cuh"
#include "kernels/gemm/tiling/tile_loader.cuh"

namespace {

// A block computes TILE×TILE of C. Its warps stand in 2 rows of 4, and each computes DOWN×ACROSS squares.
constexpr int TILE = 128, DEPTH = 32, WARPS = 8;
[[maybe_unused]] constexpr int SIDE = 16, WARPS_ACROSS = 4, DOWN = 4, ACROSS = 2; // cards before 7.0 get no kernel

// Padding each row by 16 bytes spreads a square over all the banks.
template <typename T>
struct alignas(32) Stage {
    T a[TILE][DEPTH + 8], b[DEPTH][TILE + 8];
};

// The rows of A and B start on 16-byte boundaries.
template <typename T>
__global__ __launch_bounds__(32 * WARPS) void gemm_wmma(Matrices<T> data, Schedule schedule, float *partial) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
    if constexpr (COMPILED_FOR >= NARROW_FROM<T>) {
        using namespace nvcuda::wmma;
        __shared__ Stage<T> stages[2];
        __shared__ __align__(32) float squares[WARPS][SIDE][SIDE];
        const Piece piece = schedule.piece(blockIdx.x);
        const unsigned warp = threadIdx.x / 32;
        const unsigned row = warp / WARPS_ACROSS * DOWN * SIDE, column = warp % WARPS_ACROSS * ACROSS * SIDE;

        fragment<accumulator, SIDE, SIDE, SIDE, float> sums[DOWN][ACROSS];
        for (int i = 0; i < DOWN * ACROSS; i++) fill_fragment(sums[i / ACROSS][i % ACROSS], 0);
        StageLoader<T, TILE, TILE, DEPTH, 32 * WARPS, WIDEST<T>> loader(data, piece);
 launch_dependents();
        loader.start(stages[0]);
        loader.finish(stages[0]);
        for (size_t step = 0; step * DEPTH < piece.depth; step++) {
            const Stage<T> &now = stages[step % 2];
            Stage<T> &next = stages[1 - step % 2];
            wait_for_copies<0>();
            __syncthreads();
            loader.start(next); // it travels while this one is multiplied
            for (int p = 0; p < DEPTH; p += SIDE) {
                fragment<matrix_a, SIDE, SIDE, SIDE, T, row_major> a;
                fragment<matrix_b, SIDE, SIDE, SIDE, T, row_major> b[ACROSS];
                for (int j = 0; j < ACROSS; j++) load_matrix_sync(b[j], &now.b[p][column + j * SIDE], TILE + 8);
                for (int i = 0; i < DOWN; i++) {
                    load_matrix_sync(a, &now.a[row + i * SIDE][p], DEPTH + 8);
                    for (int j = 0; j < ACROSS; j++) mma_sync(sums[i][j], a, b[j], sums[i][j]);
                }
            }
            loader.finish(next);
        }
        wait_for_copies<0>();

        // Which thread holds which element of a fragment is not specified, so the sums leave through shared memory.
        const auto write = [&](auto tile) {
#pragma unroll
        for (int i = 0; i < DOWN * ACROSS; i++) {
            store_matrix_sync(squares[warp][0], sums[i / ACROSS][i % ACROSS], SIDE, mem_row_major);
            __syncwarp();
#pragma unroll 1
            for (unsigned e = threadIdx.x % 32; e < SIDE * SIDE; e += 32) {
                const unsigned y = row + i / ACROSS * SIDE + e / SIDE, x = column + i % ACROSS * SIDE + e % SIDE;
                if (tile.has(y, x)) tile(y, x) = squares[warp][e / SIDE][e % SIDE];
            }
            __syncwarp();
        }
        };
        if (piece.is_split) write(schedule.in_partial(piece, partial));
        else write(schedule.in_output(piece, data.c.data));
    }
#endif
}

Schedule wmma_schedule(const Job *job) {
    constexpr double EFFICIENCY = 0.4, OVERHEAD = 4000, SOLO_PENALTY = 0.3;
    const double per_k = TILE * TILE / (EFFICIENCY * architecture_of(job->card.capability).tensor_f16);
    const unsigned places = job->card.multiprocessors;
    return best_schedule(job, {TILE, TILE, DEPTH, sizeof(float), Residence::SHARED, places, per_k, OVERHEAD, SOLO_PENALTY}).schedule;
}

template <typename T>
bool run_wmma(const Job *job, Error *error) {
    const Schedule schedule = wmma_schedule(job);
    const NarrowScratch<T> scratch(job, schedule);
    const Matrices<T> data = {scratch.padded.a.aligned(), scratch.padded.b.aligned(), matrices<T>(job).c};
    return scratch.padded.copy(job, error) &&
           launch(job, error, gemm_wmma<T>, {schedule.pieces(), 1, 32 * WARPS}, data, schedule, scratch.partial) &&
           reduce_splits(job, schedule, scratch.partial, data.c.data, error);
}

template <typename T>
bool supports(const Job *job, Error *error) { return can_run(job, gemm_wmma<T>, NARROW_FROM<T>, error); }

template <typename T>
size_t scratch_bytes(const Job *job) {
    return NarrowScratch<T>(job, hopper::suits<T>(job) ? hopper::choose<T>(job).schedule : wmma_schedule(job)).arena.used;
}

template <typename T>
const char *path(const Job *job) { return hopper::suits<T>(job) ? "wgmma" : "WMMA"; }

template <typename T>
bool run(const Job *job, Error *error) {
    if (!hopper::suits<T>(job)) return run_wmma<T>(job, error);
    const Choice<hopper::Launch> choice = hopper::choose<T>(job);
    return hopper::run<T>(job, choice.kernel, choice.schedule, error);
}

} // namespace
