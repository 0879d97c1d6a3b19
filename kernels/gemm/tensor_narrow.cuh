// A thread of `tuned` makes one multiply-add with an instruction. With the tensor cores, a warp makes 4,096: it
// multiplies two 16×16 squares of f16 or bf16, and adds the product to a square of f32.
//
// This kernel uses CUDA's WMMA interface, in which a "fragment" is such a square, spread over a warp's registers. It
// runs on any card from compute capability 7.0, at any shape. Hopper has a faster way: see hopper_pipeline.cuh.
#pragma once

#include <mma.h>

#include "kernels/gemm/tensor_wgmma.cuh"
#include "kernels/gemm/tile_loader.cuh"

namespace {

// A block computes TILE×TILE of C. Its warps stand in 2 rows of 4, and each computes DOWN×ACROSS squares.
constexpr int TILE = 128, DEPTH = 32, WARPS = 8;
[[maybe_unused]] constexpr int SIDE = 16, WARPS_ACROSS = 4, DOWN = 4, ACROSS = 2; // cards before 7.0 get no kernel

// Padding each row by 16 bytes spreads a square over all the banks.
template <typename T>
struct alignas(32) Stage {
    T a[TILE][DEPTH + 8], b[DEPTH][TILE + 8];
};

template <typename T, int WIDTH>
__global__ __launch_bounds__(32 * WARPS) void gemm_wmma(Matrices<T> data, Origin origin) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
    if constexpr (COMPILED_FOR >= NARROW_FROM<T>) {
        using namespace nvcuda::wmma;
        __shared__ Stage<T> stages[2];
        __shared__ __align__(32) float squares[WARPS][SIDE][SIDE];
        const size_t top = (origin.y + blockIdx.y) * TILE, left = (origin.x + blockIdx.x) * TILE;
        const unsigned warp = threadIdx.x / 32;
        const unsigned row = warp / WARPS_ACROSS * DOWN * SIDE, column = warp % WARPS_ACROSS * ACROSS * SIDE;

        fragment<accumulator, SIDE, SIDE, SIDE, float> sums[DOWN][ACROSS];
        for (int i = 0; i < DOWN * ACROSS; i++) fill_fragment(sums[i / ACROSS][i % ACROSS], 0);
        StageLoader<T, TILE, TILE, DEPTH, 32 * WARPS, WIDTH> loader = {data, top, left};
        loader.start(stages[0]);
        loader.finish(stages[0]);
        for (size_t step = 0; step * DEPTH < data.a.columns; step++) {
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
#pragma unroll
        for (int i = 0; i < DOWN * ACROSS; i++) {
            store_matrix_sync(squares[warp][0], sums[i / ACROSS][i % ACROSS], SIDE, mem_row_major);
            __syncwarp();
            for (unsigned e = threadIdx.x % 32; e < SIDE * SIDE; e += 32) {
                const size_t y = top + row + i / ACROSS * SIDE + e / SIDE,
                             x = left + column + i % ACROSS * SIDE + e % SIDE;
                if (data.c.has(y, x)) data.c(y, x) = T(squares[warp][e / SIDE][e % SIDE]);
            }
            __syncwarp();
        }
    }
#endif
}

template <typename T>
bool supports(const Job *job, Error *error) {
    return can_run(job, gemm_wmma<T, 1>, NARROW_FROM<T>, error);
}

template <typename T>
const char *path(const Job *job) {
    return hopper::suits<T>(job) ? "wgmma" : "WMMA";
}

template <typename T>
bool run(const Job *job, Error *error) {
    if (hopper::suits<T>(job)) return hopper::run<T>(job, error);
    const Grid grid = {divide_up(job->n, TILE), divide_up(job->m, TILE), 32 * WARPS};
    const auto kernel = rows_are_aligned<T>(job) ? gemm_wmma<T, WIDEST<T>> : gemm_wmma<T, 1>;
    return launch_pieces(job, error, kernel, grid, matrices<T>(job));
}

} // namespace
