// Each element of A is used once, so the best that gemv can do is the speed of reading A. `tiled` falls short because
// each thread waits for one four-byte load at a time, and then at a barrier for every step of its reduction.
//
// Here loads are 16 bytes wide, several are issued before the first is used, and a warp adds its sums with shuffles.
// A team of threads, as wide as the rows are long, shares a few rows.
#include "kernels/common/split_k_plan.cuh"

namespace {

constexpr unsigned THREADS = 256, WARP = 32;

// The sum of `value` over a team, in its first thread. A team is a row of the block, and a power of two wide.
template <typename T, int ROWS>
__device__ void add_across_team(T (&sums)[ROWS]) {
    for (unsigned distance = min(blockDim.x, WARP) / 2; distance > 0; distance /= 2)
        for (int r = 0; r < ROWS; r++) sums[r] += __shfl_down_sync(~0u, sums[r], distance);
    if (blockDim.x <= WARP) return;

    __shared__ T warp_sums[THREADS / WARP][ROWS];
    const unsigned warp = (threadIdx.y * blockDim.x + threadIdx.x) / WARP;
    if (threadIdx.x % WARP == 0)
        for (int r = 0; r < ROWS; r++) warp_sums[warp][r] = sums[r];
    __syncthreads();
    if (threadIdx.x == 0)
        for (unsigned other = 1; other < blockDim.x / WARP; other++)
            for (int r = 0; r < ROWS; r++) sums[r] += warp_sums[warp + other][r];
}

// A team takes ROWS rows, and each of its threads has STEPS loads of each row in flight. Blocks in y take a split of
// the columns each, and split s writes row s of `y`.
//
// The bounds allow 64 registers. Left to aim at 32, the compiler would hold some loads back until others were used.
template <typename T, int WIDTH, int ROWS, int STEPS>
__global__ __launch_bounds__(THREADS, 4) void gemv_tuned(const T *__restrict__ a, const T *__restrict__ x,
                                                         T *__restrict__ y, size_t m, size_t n) {
    const size_t first_row = size_t{blockIdx.x} * blockDim.y * ROWS + threadIdx.y;
    const size_t step_size = blockDim.x * WIDTH;

    launch_dependents();

    T sums[ROWS] = {};
    for (size_t first = blockIdx.y * step_size * STEPS + threadIdx.x * WIDTH; first < n;
         first += gridDim.y * step_size * STEPS) {
        Pack<T, WIDTH> values[STEPS][ROWS] = {}, xs[STEPS] = {};
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            const size_t column = first + step * step_size;
            for (int r = 0; r < ROWS; r++) {
                const size_t row = first_row + r * blockDim.y;
                if (row < m && column < n) values[step][r] = load_once<WIDTH>(a + row * n + column);
            }
            if (column < n) xs[step] = load<WIDTH>(x + column);
        }
#pragma unroll
        for (int step = 0; step < STEPS; step++)
            for (int r = 0; r < ROWS; r++)
                for (int i = 0; i < WIDTH; i++) sums[r] += values[step][r].at[i] * xs[step].at[i];
    }

    add_across_team(sums);
    for (int r = 0; r < ROWS; r++) {
        const size_t row = first_row + r * blockDim.y;
        if (threadIdx.x == 0 && row < m) y[blockIdx.y * m + row] = sums[r];
    }
}

template <typename T, int WIDTH, int ROWS, int STEPS>
Plan<T> plan_for(const Job *job) {
    const size_t loads = divide_up(job->n / WIDTH, STEPS); // for each row
    unsigned team = 1;
    while (team < loads && team < THREADS) team *= 2;
    const size_t blocks = divide_up(job->m, THREADS / team * ROWS);
    // A few long rows are cut into splits, so that there are blocks for every multiprocessor.
    const size_t splits = smaller(8 * job->card.multiprocessors / blocks, job->n / WIDTH / (8 * team));
    return {gemv_tuned<T, WIDTH, ROWS, STEPS>, {blocks, larger(splits, 1), {team, THREADS / team}}, job->m};
}

// Short rows are taken several at a time, and long ones several steps at a time. Rows that do not start on 16-byte
// boundaries need narrow loads, and more of them.
template <typename T>
Plan<T> choose_plan(const Job *job) {
    constexpr int WIDE = WIDEST<T>;
    if (job->n % WIDE != 0) return plan_for<T, 1, 4, 4>(job);
    return job->n / WIDE <= WARP / 2 ? plan_for<T, WIDE, 4, 1>(job) : plan_for<T, WIDE, 1, 4>(job);
}

} // namespace

CODE_FOR_FLOATS(gemv_tuned, .scratch_bytes = plan_scratch_bytes<choose_plan<T>>, .launch = run_plan<choose_plan<T>>)
