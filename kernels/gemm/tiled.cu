// `naive` makes two loads from global memory for each multiply-add, and neighbouring threads load the same values.
//
// Here a block of X×Y threads copies a Y×DEPTH tile of A and a DEPTH×X tile of B into shared memory, and all its
// threads work from those. That is (X + Y)·DEPTH loads for X·Y·DEPTH multiply-adds: 16 times fewer at 16x16.
#include "kernels/common/launch.cuh"

// A row of A's tile, or a column of B's. The padding starts each in a different bank of shared memory.
template <typename T, unsigned DEPTH>
using Line = T[DEPTH + 16 / sizeof(T)];

template <typename T, unsigned DEPTH>
static __global__ __launch_bounds__(1024) void gemm_tiled(const T *a, const T *b, T *c, size_t m, size_t n, size_t k,
                                                          Origin origin) {
    Line<T, DEPTH> *a_tile = dynamic_shared<Line<T, DEPTH>>(), *b_tile = a_tile + blockDim.y;
    const unsigned x = threadIdx.x, y = threadIdx.y;
    const size_t row = (origin.y + blockIdx.y) * blockDim.y + y;
    const size_t column = (origin.x + blockIdx.x) * blockDim.x + x;

    // A thread outside C must not return early: it has its share of the tiles to load, and barriers to reach.
    T sum = 0;
    for (size_t start = 0; start < k; start += DEPTH) {
#pragma unroll 1 // a thread's share is only an element or two
        for (unsigned p = x; p < DEPTH; p += blockDim.x)
            a_tile[y][p] = row < m && start + p < k ? a[row * k + start + p] : 0;
#pragma unroll 1
        for (unsigned p = y; p < DEPTH; p += blockDim.y)
            b_tile[x][p] = column < n && start + p < k ? b[(start + p) * n + column] : 0;
        __syncthreads(); // the tiles are whole before anyone reads them

        for (unsigned p = 0; p < DEPTH; p++) sum += a_tile[y][p] * b_tile[x][p];
        __syncthreads(); // everyone has read them before they are overwritten
    }
    if (row < m && column < n) c[row * n + column] = sum;
}

template <typename T, unsigned DEPTH>
static bool run_with_depth(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const dim3 block = block_of(job);
    const Grid grid = {divide_up(job->n, block.x), divide_up(job->m, block.y), block,
                       (block.x + block.y) * sizeof(Line<T, DEPTH>)};
    if constexpr (DEPTH > 2) // a long, thin block has room in shared memory only for shallow tiles
        if (grid.shared_bytes > 48 * 1024) return run_with_depth<T, DEPTH / 4>(job, error);
    return launch_pieces(job, error, gemm_tiled<T, DEPTH>, grid, data.first, data.second, data.out, job->m, job->n,
                         job->k);
}

CODE_FOR_FLOATS_AND_I32(gemm_tiled, .launch = run_with_depth<T, 32>)
