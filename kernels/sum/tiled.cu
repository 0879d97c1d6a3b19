// A tree. Each block adds its elements in pairs in shared memory, and leaves one partial sum. Blocks cannot wait for
// each other, so the same kernel is launched again on the partial sums, until one is left.
//
// An element passes through about log₂ n additions, and not up to n, so the error is far smaller than in `naive`.
#include "kernels/common/launch.cuh"

template <typename T>
static __global__ void sum_tiled(const T *x, T *partial_sums, size_t n, Origin origin) {
    T *sums = dynamic_shared<T>(); // one for each thread
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.x * blockDim.y;
    const size_t block = origin.x + blockIdx.x, i = block * 2 * threads + thread;
    sums[thread] = (i < n ? x[i] : 0) + (i + threads < n ? x[i + threads] : 0);

    // Fold the upper half of the sums onto the lower until one is left. Rounding up lets the block be any size.
    for (unsigned count = threads; count > 1;) {
        const unsigned half = (count + 1) / 2;
        __syncthreads();
        if (thread + half < count) sums[thread] += sums[thread + half];
        count = half;
    }
    if (thread == 0) partial_sums[block] = sums[0];
}

static Grid grid_for(const Job *job, size_t n, size_t element_bytes) {
    const size_t threads = size_t{job->block.x} * job->block.y;
    return {divide_up(n, 2 * threads), 1, block_of(job), threads * element_bytes};
}

// Each level's partial sums follow those of the level before.
template <typename T>
static size_t scratch_bytes(const Job *job) {
    size_t total = 0;
    for (size_t n = job->n; (n = grid_for(job, n, sizeof(T)).x) > 1;) total += n;
    return total * sizeof(T);
}

template <typename T>
static bool run(const Job *job, Error *error) {
    Operands<T> data = operands<T>(job);
    for (size_t n = job->n;;) {
        const Grid grid = grid_for(job, n, sizeof(T));
        if (grid.x == 1) return launch_pieces(job, error, sum_tiled<T>, grid, data.first, data.out, n);
        if (!launch_pieces(job, error, sum_tiled<T>, grid, data.first, data.scratch, n)) return false;
        n = grid.x, data.first = data.scratch, data.scratch += n;
    }
}

CODE_FOR_FLOATS_AND_I32(sum_tiled, .scratch_bytes = scratch_bytes<T>, .launch = run<T>)
