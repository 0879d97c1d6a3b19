// A thread of `tuned` makes one multiply-add with an instruction. With the tensor cores, a warp makes 4,096: it
// multiplies two 16×16 squares of f16 or bf16, and adds the product to a square of f32.
//
// This kernel uses CUDA's WMMA interface, in which a "fragment" is such a square, spread over a warp's registers. It
// runs on any card from compute capability 7.0, at any shape. For most shapes Hopper has a faster way: see
// hopper/pipeline.cuh.
#pragma once

#include <mma.h>

#include "kernels/common/dependent_launch.cuh"
#include "kernels/common/narrow.cuh"
#include "kernels/gemm/tiling/tile_loader.cuh"

namespace {

constexpr int SIDE = 16;

// Padding each row by 16 bytes spreads a square over all the banks.
template <typename T, int ROWS, int COLUMNS>
struct alignas(32) PaddedTile {
    static constexpr int STRIDE = COLUMNS + 8;
    T at[ROWS][STRIDE];

    __device__ T *place(unsigned row, unsigned column, unsigned down) { return &at[row + down][column]; }
};

// A block computes ROWS×COLUMNS of C, and each warp WARP_ROWS×WARP_COLUMNS of that, as DOWN×ACROSS squares. Shared
// memory holds STAGES steps, of DEPTH values of k each.
template <int ROWS_, int COLUMNS_, int WARP_ROWS, int WARP_COLUMNS, int DEPTH_, int STAGES_>
struct Tiling {
    static constexpr int ROWS = ROWS_, COLUMNS = COLUMNS_, DEPTH = DEPTH_, STAGES = STAGES_;
    static constexpr int DOWN = WARP_ROWS / SIDE, ACROSS = WARP_COLUMNS / SIDE;
    static constexpr int WARPS_ACROSS = COLUMNS / WARP_COLUMNS, THREADS = 32 * (ROWS / WARP_ROWS) * WARPS_ACROSS;

    template <typename T>
    struct Stage {
        PaddedTile<T, ROWS, DEPTH> a;
        PaddedTile<T, DEPTH, COLUMNS> b;
    };
    using Band = PaddedTile<float, SIDE, WARP_COLUMNS>; // a row of a warp's squares, on its way out
};

// A warp writes a band to (top, left) in a tile, along its rows and WIDTH elements to a lane.
template <int WIDTH, int COLUMNS, typename T>
__device__ void write_band(const PaddedTile<float, SIDE, COLUMNS> &band, Matrix<T> tile, unsigned top, unsigned left) {
    constexpr int LANES = smaller(COLUMNS / WIDTH, 32), ROWS_AT_ONCE = 32 / LANES;
    const unsigned row = threadIdx.x % 32 / LANES, column = threadIdx.x % LANES * WIDTH;
    const int rows = static_cast<int>(tile.rows - top - row), columns = static_cast<int>(tile.columns - left - column);
    T *to = &tile(top + row, left + column);
#pragma unroll 4
    for (int down = 0; down < SIDE; down += ROWS_AT_ONCE, to += ROWS_AT_ONCE * tile.stride)
#pragma unroll
        for (int across = 0; across < COLUMNS; across += LANES * WIDTH) {
            const Pack<float, WIDTH> sums = load<WIDTH>(&band.at[row + down][column + across]);
            Pack<T, WIDTH> rounded;
            for (int i = 0; i < WIDTH; i++) rounded.at[i] = static_cast<T>(sums.at[i]);
            if (down < rows && across < columns) store(to + across, rounded);
        }
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
using namespace nvcuda::wmma;

// This warp's squares of C, the first of which is at (row, column) in the tile.
template <typename Tile>
struct Sums {
    static constexpr int DOWN = Tile::DOWN, ACROSS = Tile::ACROSS;
    const unsigned warp = threadIdx.x / 32;
    const unsigned row = warp / Tile::WARPS_ACROSS * DOWN * SIDE, column = warp % Tile::WARPS_ACROSS * ACROSS * SIDE;
    fragment<accumulator, SIDE, SIDE, SIDE, float> at[DOWN][ACROSS];

    __device__ Sums() {
        for (int i = 0; i < DOWN * ACROSS; i++) fill_fragment(at[i / ACROSS][i % ACROSS], 0);
    }

    template <typename T>
    __device__ void add(const typename Tile::template Stage<T> &stage) {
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
    __device__ void write(Matrix<T> tile, typename Tile::Band &band) const {
#pragma unroll
        for (int i = 0; i < DOWN; i++) {
#pragma unroll
            for (int j = 0; j < ACROSS; j++)
                store_matrix_sync(&band.at[0][j * SIDE], at[i][j], band.STRIDE, mem_row_major);
            __syncwarp();
            if (tile.stride % 2 == 0)
                write_band<2>(band, tile, row + i * SIDE, column);
            else
                write_band<1>(band, tile, row + i * SIDE, column);
            __syncwarp();
        }
    }
};
#endif

// The lengths of the rows of A and B are multiples of WIDTH.
template <typename T, typename Tile, int WIDTH>
__global__ __launch_bounds__(Tile::THREADS) void gemm_wmma(Matrices<T> data, Schedule schedule, float *partial) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
    if constexpr (COMPILED_FOR >= NARROW_FROM<T>) {
        // Single elements wait in registers, which hold only one step.
        constexpr unsigned STAGES = WIDTH == 1 ? 2 : Tile::STAGES;
        __shared__ union {
            typename Tile::template Stage<T> stages[STAGES];
            typename Tile::Band bands[Tile::THREADS / 32];
        } shared;
        const Piece piece = schedule.piece(blockIdx.x);
        launch_dependents();

        Sums<Tile> sums;
        StageLoader<T, Tile, WIDTH> loader(data, piece);
        // Each step travels while the earlier ones are multiplied.
#pragma unroll 1
        for (size_t step = 0; step < divide_up(piece.depth, Tile::DEPTH) + STAGES - 1; step++) {
            const bool loads = loader.depth_left > 0, multiplies = step >= STAGES - 1;
            if (multiplies) wait_for_copies<STAGES - 2>(), __syncthreads();
            if (loads) loader.start(shared.stages[step % STAGES]);
            if (multiplies) sums.template add<T>(shared.stages[(step + 1) % STAGES]);
            if (loads)
                loader.finish(shared.stages[step % STAGES]);
            else
                commit_copies();
        }
        __syncthreads();

        if (piece.is_split)
            sums.write(schedule.in_partial(piece, partial), shared.bands[sums.warp]);
        else
            sums.write(schedule.in_output(piece, data.c.data), shared.bands[sums.warp]);
    }
#endif
}

} // namespace
