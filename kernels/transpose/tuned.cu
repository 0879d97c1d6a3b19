// `padded`, with three changes:
//
// - The tile is larger, and a thread issues all of its loads before it waits for the first.
// - Blocks that run together take tiles that lie side by side in B, so that memory is written in long runs.
// - Where the rows of B do not start on 32-byte sectors, two blocks would each write a part of one sector, which costs
//   more than a whole one. So each row of the tile is moved back to the start of its sector.
#include "kernels/common/launch.cuh"

namespace {

constexpr unsigned THREADS = 512, ROWS = 64;

template <typename T>
constexpr unsigned COLUMNS = 256 / sizeof(T);

// Each run that it writes starts at a multiple of ALIGNMENT elements. That takes HALO more rows of A, above the tile.
template <typename T, unsigned ALIGNMENT>
__global__ __launch_bounds__(THREADS) void transpose_tuned(const T *__restrict__ a, T *__restrict__ b, size_t m,
                                                           size_t n, Origin origin) {
    constexpr unsigned STEP = THREADS / COLUMNS<T>, HALO = ALIGNMENT > 1 ? ALIGNMENT : 0;
    constexpr unsigned LOADS = divide_up(ROWS + HALO, STEP);
    __shared__ T tile[LOADS * STEP][COLUMNS<T> + 1];
    const size_t top = (origin.x + blockIdx.x) * ROWS - HALO; // above the first row, it wraps to a huge number
    const size_t left = (origin.y + blockIdx.y) * COLUMNS<T>;
    const bool inside = top < m && top + ROWS + HALO <= m && left + COLUMNS<T> <= n;

    unsigned x = threadIdx.x % COLUMNS<T>, y = threadIdx.x / COLUMNS<T>;
    const size_t first = (top + y) * n + left + x;
    T values[LOADS] = {};
    if (inside) {
#pragma unroll
        for (unsigned i = 0; i < LOADS; i++)
            if ((i + 1) * STEP <= ROWS + HALO || y + i * STEP < ROWS + HALO) values[i] = a[first + i * STEP * n];
    } else {
#pragma unroll
        for (unsigned i = 0; i < LOADS; i++)
            if (top + y + i * STEP < m && left + x < n) values[i] = a[first + i * STEP * n];
    }
#pragma unroll
    for (unsigned i = 0; i < LOADS; i++) tile[y + i * STEP][x] = values[i];
    __syncthreads();

    x = threadIdx.x % ROWS, y = threadIdx.x / ROWS;
#pragma unroll
    for (unsigned i = 0; i < COLUMNS<T>; i += THREADS / ROWS) {
        const size_t row = left + y + i;
        const unsigned place = x + HALO - static_cast<unsigned>(row * m) % ALIGNMENT;
        if (inside || (row < n && top + place < m)) b[row * m + top + place] = tile[place][y + i];
    }
}

template <typename T, unsigned ALIGNMENT>
bool run_aligned(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const Grid grid = {divide_up(job->m + ALIGNMENT - 1, ROWS), divide_up(job->n, COLUMNS<T>), THREADS};
    return launch_pieces(job, error, transpose_tuned<T, ALIGNMENT>, grid, data.first, data.out, job->m, job->n);
}

template <typename T>
bool run(const Job *job, Error *error) {
    constexpr unsigned SECTOR = 32 / sizeof(T);
    return job->m % SECTOR == 0 ? run_aligned<T, 1>(job, error) : run_aligned<T, SECTOR>(job, error);
}

} // namespace

CODE_FOR_FLOATS(transpose_tuned, .launch = run<T>)
