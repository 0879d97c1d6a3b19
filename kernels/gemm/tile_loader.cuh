// Tiles of A and B on their way to shared memory, for the kernels whose warps multiply with `mma`.
#pragma once

#include "kernels/common/copy.cuh"
#include "kernels/common/matrix.cuh"

// This thread's share of copying ROWS×COLUMNS of a matrix, WIDTH elements at a time. Zeros stand for what lies outside.
template <typename T, int ROWS, int COLUMNS, int THREADS, int WIDTH>
struct TileCopy {
    static constexpr int LANES = COLUMNS / WIDTH, ROWS_AT_ONCE = THREADS / LANES, PASSES = ROWS / ROWS_AT_ONCE;
    const unsigned row = threadIdx.x / LANES, column = threadIdx.x % LANES * WIDTH;
    Copy<T, WIDTH> copies[PASSES];

    template <int PADDED>
    __device__ void start(T (&tile)[ROWS][PADDED], Matrix<const T> matrix, size_t top, size_t left) {
        const unsigned rows = matrix.has(top, left + column) ? smaller(matrix.rows - top, ROWS) : 0;
        const T *from = &matrix(top + row, left + column);
#pragma unroll
        for (int pass = 0; pass < PASSES; pass++, from += ROWS_AT_ONCE * matrix.stride)
            copies[pass].start(&tile[row + pass * ROWS_AT_ONCE][column], from, row + pass * ROWS_AT_ONCE < rows);
    }

    template <int PADDED>
    __device__ void finish(T (&tile)[ROWS][PADDED]) const {
#pragma unroll
        for (int pass = 0; pass < PASSES; pass++) copies[pass].finish(&tile[row + pass * ROWS_AT_ONCE][column]);
    }
};

// Fills a Stage, which has tiles `a` and `b`, with one step of k after another for the tile of C at (top, left).
template <typename T, int ROWS, int COLUMNS, int DEPTH, int THREADS, int WIDTH>
struct StageLoader {
    const Matrices<T> &data;
    const size_t top, left;
    size_t depth = 0;
    TileCopy<T, ROWS, DEPTH, THREADS, WIDTH> a = {};
    TileCopy<T, DEPTH, COLUMNS, THREADS, WIDTH> b = {};

    template <typename Stage>
    __device__ void start(Stage &stage) {
        a.start(stage.a, data.a, top, depth);
        b.start(stage.b, data.b, depth, left);
        depth += DEPTH;
    }

    template <typename Stage>
    __device__ void finish(Stage &stage) const {
        a.finish(stage.a);
        b.finish(stage.b);
        commit_copies();
    }
};

// Whether every row of A and B starts on a 16-byte boundary.
template <typename T>
bool rows_are_aligned(const Job *job) {
    return job->n % WIDEST<T> == 0 && job->k % WIDEST<T> == 0;
}
