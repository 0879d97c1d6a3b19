// What both `split` variants need: cuBLAS, and passes over scratch memory at the speed of memory.
#pragma once

#include <assert.h>

#include "kernels/common/arena.cuh"

extern "C" {
#include "kernels/common/capability.h"
#include "kernels/common/cublas_limits.h"
#include "kernels/common/mixed_product.h"
}

constexpr unsigned PASS_THREADS = 128, PASS_ROWS = 8;

// A thread reads several elements before it writes the first, so that they wait for memory together.
template <typename Pass>
static __global__ void pass_over(Pass pass, size_t rows, size_t columns, Origin origin) {
    const size_t top = (origin.y + blockIdx.y) * PASS_ROWS,
                 column = (origin.x + blockIdx.x) * PASS_THREADS + threadIdx.x;
    if (column >= columns) return;
    decltype(pass.read(0, 0)) values[PASS_ROWS];
#pragma unroll
    for (unsigned i = 0; i < PASS_ROWS; i++) values[i] = pass.read(smaller(top + i, rows - 1), column);
#pragma unroll
    for (unsigned i = 0; i < PASS_ROWS; i++)
        if (top + i < rows) pass.write(top + i, column, values[i]);
}

// pass.write(row, column, pass.read(row, column)), for every row and column.
template <typename Pass>
bool run_pass(const Job *job, Pass pass, size_t rows, size_t columns, Error *error) {
    const Grid grid = {divide_up(columns, PASS_THREADS), divide_up(rows, PASS_ROWS), PASS_THREADS};
    return launch_pieces(job, error, pass_over<Pass>, grid, pass, rows, columns);
}
