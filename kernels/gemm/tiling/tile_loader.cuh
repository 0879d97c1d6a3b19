// Tiles of A and B on their way to shared memory, for the kernels whose warps multiply with `mma`.
#pragma once

#include "kernels/common/copy.cuh"
#include "kernels/gemm/tiling/schedule.cuh"

// This thread's share of copying ROWS×COLUMNS of a matrix, WIDTH elements at a time.
template <typename T, int ROWS, int COLUMNS, int THREADS, int WIDTH>
struct TileCopy {
    static constexpr int LANES = COLUMNS / WIDTH, ROWS_AT_ONCE = THREADS / LANES, PASSES = ROWS / ROWS_AT_ONCE;
    static_assert(PASSES * ROWS_AT_ONCE == ROWS && ROWS_AT_ONCE * LANES == THREADS);
    const unsigned row = threadIdx.x / LANES, column = threadIdx.x % LANES * WIDTH;
    const T *first;
    size_t stride;
    Copy<T, WIDTH> copies[PASSES];

    __device__ TileCopy(Matrix<const T> matrix, size_t top, size_t left)
        : first(&matrix(top + row, left + column)), stride(matrix.stride) {}

    // Zeros stand for what lies beyond these `rows` and `columns`.
    template <typename Shared>
    __device__ void start(Shared &tile, unsigned rows, unsigned columns) {
        const int rows_left = column < columns ? static_cast<int>(rows - row) : 0;
        const T *from = first;
#pragma unroll
        for (int pass = 0; pass < PASSES; pass++, from += ROWS_AT_ONCE * stride)
            copies[pass].start(tile.place(row, column, pass * ROWS_AT_ONCE), from, pass * ROWS_AT_ONCE < rows_left);
    }

    template <typename Shared>
    __device__ void finish(Shared &tile) const {
#pragma unroll
        for (int pass = 0; pass < PASSES; pass++) copies[pass].finish(tile.place(row, column, pass * ROWS_AT_ONCE));
    }
};

// Fills a Stage, which has tiles `a` and `b`, with one step of a piece after another. A tile's
// place(row, column, down) is where it keeps the element `down` rows below that one.
template <typename T, typename Tile, int WIDTH>
struct StageLoader {
    static constexpr int ROWS = Tile::ROWS, COLUMNS = Tile::COLUMNS, DEPTH = Tile::DEPTH, THREADS = Tile::THREADS;
    TileCopy<T, ROWS, DEPTH, THREADS, WIDTH> a;
    TileCopy<T, DEPTH, COLUMNS, THREADS, WIDTH> b;
    const unsigned rows, columns;
    size_t depth_left;

    __device__ StageLoader(const Matrices<T> &data, const Piece &piece)
        : a(data.a, piece.top, piece.start), b(data.b, piece.start, piece.left),
          rows(smaller(data.c.rows - piece.top, ROWS)), columns(smaller(data.c.columns - piece.left, COLUMNS)),
          depth_left(piece.depth) {}

    template <typename Stage>
    __device__ void start(Stage &stage) {
        const unsigned depth = smaller(depth_left, DEPTH);
        a.start(stage.a, rows, depth);
        b.start(stage.b, depth, columns);
        a.first += DEPTH;
        b.first += DEPTH * b.stride;
        depth_left -= depth;
    }

    template <typename Stage>
    __device__ void finish(Stage &stage) const {
        a.finish(stage.a);
        b.finish(stage.b);
        commit_copies();
    }
};
