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

// A block computes ROWS×COLUMNS of C. Its warps stand in 2 rows of 4, and each computes DOWN×ACROSS squares.
struct Tile {
    static constexpr int ROWS = 128, COLUMNS = 128, DEPTH = 32, THREADS = 256;
};
[[maybe_unused]] constexpr int SIDE = 16, WARPS_ACROSS = 4, DOWN = 4, ACROSS = 2; // cards before 7.0 get no kernel

// Padding each row by 16 bytes spreads a square over all the banks.
template <typename T, int ROWS, int COLUMNS>
struct alignas(32) PaddedTile {
    static constexpr int STRIDE = COLUMNS + 8;
    T at[ROWS][STRIDE];

    __device__ T *place(unsigned row, unsigned column, unsigned down) { return &at[row + down][column]; }
};

template <typename T>
struct Stage {
    PaddedTile<T, Tile::ROWS, Tile::DEPTH> a;
    PaddedTile<T, Tile::DEPTH, Tile::COLUMNS> b;
};

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
using namespace nvcuda::wmma;

// This warp's squares of C, the first of which is at (row, column) in the tile.
struct Sums {
    const unsigned warp = threadIdx.x / 32;
    const unsigned row = warp / WARPS_ACROSS * DOWN * SIDE, column = warp % WARPS_ACROSS * ACROSS * SIDE;
    fragment<accumulator, SIDE, SIDE, SIDE, float> at[DOWN][ACROSS];

    __device__ Sums() {
        for (int i = 0; i < DOWN * ACROSS; i++) fill_fragment(at[i / ACROSS][i % ACROSS], 0);
    }

    template <typename T>
    __device__ void add(const Stage<T> &stage) {
        for (int p = 0; p < Tile::DEPTH; p += SIDE) {
            fragment<matrix_a, SIDE, SIDE, SIDE, T, row_major> a;
            fragment<matrix_b, SIDE, SIDE, SIDE, T, row_major> b[ACROSS];
            for (int j = 0; j < ACROSS; j++) load_matrix_sync(b[j], &stage.b.at[p][column + j * SIDE], stage.b.STRIDE);
            for (int i = 0; i < DOWN; i++) {
                load_matrix_sync(a, &stage.a.at[row + i * SIDE][p], stage.a.STRIDE);
                for (int j = 0; j < ACROSS; j++) mma_sync(at[i][j], a, b[j], at[i][j]);
            }
        }
    }

    // Which thread holds which element of a fragment is not specified, so the sums leave through shared memory.
    template <typename T>
    __device__ void write(Matrix<T> tile, float (&square)[SIDE][SIDE]) const {
#pragma unroll
        for (int i = 0; i < DOWN * ACROSS; i++) {
            store_matrix_sync(square[0], at[i / ACROSS][i % ACROSS], SIDE, mem_row_major);
            __syncwarp();
#pragma unroll 1
            for (unsigned e = threadIdx.x % 32; e < SIDE * SIDE; e += 32) {
                const unsigned y = row + i / ACROSS * SIDE + e / SIDE, x = column + i % ACROSS * SIDE + e % SIDE;
                if (tile.has(y, x)) tile(y, x) = square[e / SIDE][e % SIDE];
            }
            __syncwarp();
        }
    }
};
#endif

// The rows of A and B start on 16-byte boundaries.
template <typename T>
__global__ __launch_bounds__(Tile::THREADS) void gemm_wmma(Matrices<T> data, Schedule schedule, float *partial) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
    if constexpr (COMPILED_FOR >= NARROW_FROM<T>) {
        __shared__ Stage<T> stages[2];
        __shared__ __align__(32) float squares[Tile::THREADS / 32][SIDE][SIDE];
        const Piece piece = schedule.piece(blockIdx.x);
        launch_dependents();

        Sums sums;
        StageLoader<T, Tile, WIDEST<T>> loader(data, piece);
        loader.start(stages[0]);
        loader.finish(stages[0]);
        for (size_t step = 0; step * Tile::DEPTH < piece.depth; step++) {
            Stage<T> &next = stages[1 - step % 2];
            wait_for_copies<0>();
            __syncthreads();
            loader.start(next); // it travels while this one is multiplied
            sums.add(stages[step % 2]);
            loader.finish(next);
        }
        wait_for_copies<0>();

        if (piece.is_split)
            sums.write(schedule.in_partial(piece, partial), squares[sums.warp]);
        else
            sums.write(schedule.in_output(piece, data.c.data), squares[sums.warp]);
    }
#endif
}

Schedule wmma_schedule(const Job *job) {
    Choice<bool> only = {job};
    only.consider(
        model_tile<Tile, __half, float>(job, architecture_of(job->card.capability).tensor_f16, {0.4, 200, 0.3}), true);
    return only.schedule();
}

template <typename T>
bool run_wmma(const Job *job, Error *error) {
    const Schedule schedule = wmma_schedule(job);
    const NarrowScratch<T> scratch(job, schedule);
    const Matrices<T> data = {scratch.padded.a.aligned(), scratch.padded.b.aligned(), matrices<T>(job).c};
    return scratch.padded.copy(job, error) &&
           launch(job, error, gemm_wmma<T>, {schedule.pieces(), 1, Tile::THREADS}, data, schedule, scratch.partial) &&
           reduce_splits(job, schedule, scratch.partial, data.c.data, error);
}

template <typename T>
bool supports(const Job *job, Error *error) {
    return can_run(job, gemm_wmma<T>, NARROW_FROM<T>, error);
}

template <typename T>
size_t scratch_bytes(const Job *job) {
    return NarrowScratch<T>(job, hopper::suits_tensor<T>(job) ? hopper::choose_tensor<T>(job).schedule()
                                                              : wmma_schedule(job))
        .arena.used;
}

template <typename T>
const char *path(const Job *job) {
    return hopper::suits_tensor<T>(job) ? "wgmma" : "WMMA";
}

template <typename T>
bool run(const Job *job, Error *error) {
    if (!hopper::suits_tensor<T>(job)) return run_wmma<T>(job, error);
    const Choice<hopper::Launch> choice = hopper::choose_tensor<T>(job);
    return hopper::run_tensor<T>(job, choice.kernel, choice.schedule(), error);
}

} // namespace
