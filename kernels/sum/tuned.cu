// `tiled` waits at a barrier for every level of its tree, and needs several launches. Here one wave of blocks reads the
// whole vector with 16-byte loads, and a warp adds its sums with shuffles, which need no barrier. The block that
// finishes last adds the partial sums, so there is one launch.
//
// The atomic only counts blocks. The order of the additions is fixed, so the result has the same bits on every run.
#include "kernels/common/pack.cuh"

namespace {

constexpr unsigned THREADS = 512, STEPS = 4, WARP = 32;

// Each launch leaves it at 0 again. In scratch memory, it would take a launch of its own to clear.
__device__ unsigned finished_blocks;

// The sum of `value` over the warp, in its first thread.
template <typename T>
__device__ T warp_sum(T value) {
    for (unsigned distance = WARP / 2; distance > 0; distance /= 2) value += __shfl_down_sync(~0u, value, distance);
    return value;
}

// A thread's share of x. It has STEPS loads in flight.
template <typename T>
__device__ T thread_sum(const T *x, size_t n) {
    constexpr int WIDTH = WIDEST<T>;
    const size_t packs = n / WIDTH;
    Pack<T, WIDTH> sums = {};
    for (size_t first = size_t{blockIdx.x} * THREADS * STEPS + threadIdx.x; first < packs;
         first += size_t{gridDim.x} * THREADS * STEPS) {
        Pack<T, WIDTH> values[STEPS] = {};
#pragma unroll
        for (size_t step = 0; step < STEPS; step++)
            if (first + step * THREADS < packs) values[step] = load_once<WIDTH>(x + (first + step * THREADS) * WIDTH);
#pragma unroll
        for (unsigned step = 0; step < STEPS; step++)
            for (int i = 0; i < WIDTH; i++) sums.at[i] += values[step].at[i];
    }
    T sum = blockIdx.x == gridDim.x - 1 && threadIdx.x < n % WIDTH ? x[packs * WIDTH + threadIdx.x] : 0;
    for (int i = 0; i < WIDTH; i++) sum += sums.at[i];
    return sum;
}

// Counts this block as finished. The last one counted sees what the callers in all the others have written.
__device__ bool is_last_block() {
    unsigned before = 0;
#if __CUDA_ARCH__ >= 700
    asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
                 : "=r"(before)
                 : "l"(&finished_blocks), "r"(gridDim.x - 1)
                 : "memory");
#else
    __threadfence();
    before = atomicInc(&finished_blocks, gridDim.x - 1);
    __threadfence();
#endif
    return before == gridDim.x - 1;
}

template <typename T>
__global__ __launch_bounds__(THREADS) void sum_tuned(const T *__restrict__ x, T *partial_sums, T *out, size_t n) {
    __shared__ T warp_sums[THREADS / WARP];
    T sum = warp_sum(thread_sum(x, n));
    if (threadIdx.x % WARP == 0) warp_sums[threadIdx.x / WARP] = sum;
    __syncthreads();
    if (threadIdx.x >= WARP) return;

    sum = warp_sum(threadIdx.x < THREADS / WARP ? warp_sums[threadIdx.x] : 0);
    if (gridDim.x > 1) {
        if (threadIdx.x == 0) partial_sums[blockIdx.x] = sum;
        if (!__any_sync(~0u, threadIdx.x == 0 && is_last_block())) return;
        __syncwarp();

        constexpr unsigned LOADS = 80 / sizeof(T); // in flight at once
        sum = 0;
        for (unsigned first = threadIdx.x; first < gridDim.x; first += LOADS * WARP) {
            T values[LOADS] = {};
#pragma unroll
            for (unsigned i = 0; i < LOADS; i++)
                if (first + i * WARP < gridDim.x) values[i] = __ldcg(&partial_sums[first + i * WARP]);
            for (const T value : values) sum += value;
        }
        sum = warp_sum(sum);
    }
    if (threadIdx.x == 0) *out = sum;
}

// No more than the card holds at once.
template <typename T>
size_t blocks_for(const Job *job) {
    const size_t shares = divide_up(job->n, size_t{THREADS} * STEPS * WIDEST<T>);
    const size_t wave = static_cast<size_t>(job->card.multiprocessors) * job->card.threads_per_multiprocessor / THREADS;
    return smaller(shares, wave);
}

template <typename T>
size_t scratch_bytes(const Job *job) {
    return blocks_for<T>(job) * sizeof(T);
}

template <typename T>
bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    return launch(job, error, sum_tuned<T>, {blocks_for<T>(job), 1, THREADS}, data.first, data.scratch, data.out,
                  job->n);
}

} // namespace

CODE_FOR_FLOATS_AND_I32(sum_tuned, .scratch_bytes = scratch_bytes<T>, .launch = run<T>)
