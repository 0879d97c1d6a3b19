// A block copies a tile of A into shared memory by rows, and writes its columns as rows of B. Now both the loads and
// the stores in global memory are coalesced.
//
// But shared memory has 32 banks, and a column of a tile 32 wide lies in one of them. A warp's read of that column is
// served one thread at a time: a bank conflict.
#include "kernels/common/launch.cuh"

constexpr unsigned TILE = 32;

template <typename T>
static __global__ void transpose_tiled(const T *a, T *b, size_t m, size_t n, Origin origin) {
    __shared__ T tile[TILE][TILE];
    const size_t top = (origin.y + blockIdx.y) * TILE, left = (origin.x + blockIdx.x) * TILE;

    // A block that is smaller than the tile takes it in several steps: four at 32x8.
    for (unsigned x = threadIdx.x; x < TILE; x += blockDim.x)
        for (unsigned y = threadIdx.y; y < TILE; y += blockDim.y)
            if (top + y < m && left + x < n) tile[y][x] = a[(top + y) * n + left + x];
    __syncthreads();

    for (unsigned x = threadIdx.x; x < TILE; x += blockDim.x)
        for (unsigned y = threadIdx.y; y < TILE; y += blockDim.y)
            if (left + y < n && top + x < m) b[(left + y) * m + top + x] = tile[x][y];
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const Grid grid = {divide_up(job->n, TILE), divide_up(job->m, TILE), block_of(job)};
    return launch_pieces(job, error, transpose_tiled<T>, grid, data.first, data.out, job->m, job->n);
}

CODE_FOR_FLOATS(transpose_tiled, .launch = run<T>)
