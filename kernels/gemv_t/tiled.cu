// `naive` has only n threads. Here the rows are shared out too: a block of X×Y threads takes a tile of X columns and
// Y·ROWS_EACH rows. The Y sums of a column meet in shared memory, and the tiles' sums meet in y through atomicAdd.
//
// Without the atomic, two blocks could read the same old y and one's sum would be lost. With it the answer is right,
// though its last bits depend on the order in which the blocks finish.
#include "kernels/common/launch.cuh"

constexpr size_t ROWS_EACH = 32;

template <typename T>
static __global__ void gemv_t_tiled(const T *a, const T *x, T *y, size_t m, size_t n, Origin origin) {
    T *sums = dynamic_shared<T>(); // blockDim.y × blockDim.x
    const size_t column = (origin.x + blockIdx.x) * blockDim.x + threadIdx.x;
    const size_t top = (origin.y + blockIdx.y) * blockDim.y * ROWS_EACH;
    const size_t bottom = smaller(m, top + blockDim.y * ROWS_EACH);

    T sum = 0;
    if (column < n)
        for (size_t i = top + threadIdx.y; i < bottom; i += blockDim.y) sum += a[i * n + column] * x[i];
    sums[threadIdx.y * blockDim.x + threadIdx.x] = sum;
    __syncthreads();

    if (threadIdx.y != 0 || column >= n) return;
    for (unsigned other = 1; other < blockDim.y; other++) sum += sums[other * blockDim.x + threadIdx.x];
    atomicAdd(&y[column], sum);
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const dim3 block = block_of(job);
    const Grid grid = {divide_up(job->n, block.x), divide_up(job->m, block.y * ROWS_EACH), block,
                       sizeof(T) * block.x * block.y};
    return cuda_ok(cudaMemsetAsync(data.out, 0, job->n * sizeof(T), stream_of(job)), error) &&
           launch_pieces(job, error, gemv_t_tiled<T>, grid, data.first, data.second, data.out, job->m, job->n);
}

CODE_FOR_FLOATS(gemv_t_tiled, .launch = run<T>)
