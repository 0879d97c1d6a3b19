// `tiled` still makes two loads from shared memory for each multiply-add, and a multiprocessor can do four
// multiply-adds in the time of one such load.
//
// Here a thread computes 4×4 elements of C. It loads 4 values of A and 4 of B into registers, and multiplies each
// by each: 8 loads for 16 multiply-adds, a quarter as many.
#include "kernels/common/launch.cuh"

constexpr unsigned SIDE = 16;          // a block is SIDE×SIDE threads
constexpr unsigned EACH = 4;           // a thread computes EACH×EACH elements, SIDE apart
constexpr unsigned TILE = SIDE * EACH; // so a block computes TILE×TILE

template <typename T>
static __global__ void gemm_register(const T *a, const T *b, T *c, size_t m, size_t n, size_t k, Origin origin) {
    __shared__ T a_tile[TILE][SIDE], b_tile[SIDE][TILE];
    const unsigned x = threadIdx.x, y = threadIdx.y;
    const size_t first_row = (origin.y + blockIdx.y) * TILE + y, first_column = (origin.x + blockIdx.x) * TILE + x;

    T sums[EACH][EACH] = {}; // in registers, because every loop that indexes it is unrolled
    for (size_t start = 0; start < k; start += SIDE) {
        for (unsigned i = 0; i < EACH; i++) {
            const size_t row = first_row + i * SIDE, column = first_column + i * SIDE;
            a_tile[y + i * SIDE][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
            b_tile[y][x + i * SIDE] = column < n && start + y < k ? b[(start + y) * n + column] : 0;
        }
        __syncthreads();

#pragma unroll
        for (unsigned p = 0; p < SIDE; p++)
            for (unsigned i = 0; i < EACH; i++)
                for (unsigned j = 0; j < EACH; j++) sums[i][j] += a_tile[y + i * SIDE][p] * b_tile[p][x + j * SIDE];
        __syncthreads();
    }

    for (unsigned i = 0; i < EACH; i++) {
        for (unsigned j = 0; j < EACH; j++) {
            const size_t row = first_row + i * SIDE, column = first_column + j * SIDE;
            if (row < m && column < n) c[row * n + column] = sums[i][j];
        }
    }
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const Grid grid = {divide_up(job->n, TILE), divide_up(job->m, TILE), {SIDE, SIDE}};
    return launch_pieces(job, error, gemm_register<T>, grid, data.first, data.second, data.out, job->m, job->n, job->k);
}

CODE_FOR_FLOATS_AND_I32(gemm_register, .launch = run<T>)
