// `naive` makes two loads from global memory for each multiply-add, and neighbouring threads load the same values.
//
// Here a block of X×Y threads copies a Y×DEPTH tile of A and a DEPTH×X tile of B into shared memory, and all its
// threads work from those. That is (X + Y)·DEPTH loads for X·Y·DEPTH multiply-adds: 16 times fewer at 16x16.
#include "kernels/launch.cuh"

template <typename T, unsigned DEPTH>
static __global__ __launch_bounds__(1024) void gemm_tiled(const T *a, const T *b, T *c, size_t m, size_t n, size_t k,
                                                          Origin origin) {
    T *a_tile = dynamic_shared<T>();         // blockDim.y × DEPTH
    T *b_tile = a_tile + blockDim.y * DEPTH; // DEPTH × blockDim.x
    const unsigned x = threadIdx.x, y = threadIdx.y;
    const size_t row = (origin.y + blockIdx.y) * blockDim.y + y;
    const size_t column = (origin.x + blockIdx.x) * blockDim.x + x;

    // A thread outside C must not return early: it has its share of the tiles to load, and barriers to reach.
    T sum = 0;
    for (size_t start = 0; start < k; start += DEPTH) {
        for (unsigned p = x; p < DEPTH; p += blockDim.x)
            a_tile[y * DEPTH + p] = row < m && start + p < k ? a[row * k + start + p] : 0;
        for (unsigned p = y; p < DEPTH; p += blockDim.y)
            b_tile[p * blockDim.x + x] = column < n && start + p < k ? b[(start + p) * n + column] : 0;
        __syncthreads(); // the tiles are whole before anyone reads them

        for (unsigned p = 0; p < DEPTH; p++) sum += a_tile[y * DEPTH + p] * b_tile[p * blockDim.x + x];
        __syncthreads(); // everyone has read them before they are overwritten
    }
    if (row < m && column < n) c[row * n + column] = sum;
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const dim3 block = block_of(job);
    // A long, thin block has room in shared memory only for shallow tiles.
    constexpr unsigned DEEP = 32, SHALLOW = 4;
    const size_t bytes_per_step = (block.x + block.y) * sizeof(T);
    const bool deep = DEEP * bytes_per_step <= 48 * 1024;
    const Grid grid = {divide_up(job->n, block.x), divide_up(job->m, block.y), block,
                       (deep ? DEEP : SHALLOW) * bytes_per_step};
    return launch_pieces(job, error, deep ? gemm_tiled<T, DEEP> : gemm_tiled<T, SHALLOW>, grid, data.first, data.second,
                         data.out, job->m, job->n, job->k);
}

CODE_FOR_FLOATS_AND_I32(gemm_tiled, .launch = run<T>)
