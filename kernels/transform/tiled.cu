// `naive` reads and writes global memory with a stride of four. Here a block copies its X points into shared memory
// in order, and writes the results in order too: only shared memory, which does not mind, is read out of order.
#include "kernels/common/launch.cuh"

template <typename T>
static __global__ void transform_tiled(const T *matrix, const T *points, T *moved, size_t n, Origin origin) {
    __shared__ T local_matrix[16];
    T *tile = dynamic_shared<T>(); // blockDim.x points
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.x * blockDim.y;
    const size_t start = (origin.x + blockIdx.x) * blockDim.x * 4;
    const unsigned values = static_cast<unsigned>(smaller(blockDim.x * 4, n * 4 - start));

    for (unsigned i = thread; i < values; i += threads) tile[i] = points[start + i];
    for (unsigned i = thread; i < 16; i += threads) local_matrix[i] = matrix[i];
    __syncthreads();

    for (unsigned i = thread; i < values; i += threads) {
        const unsigned point = i / 4, axis = i % 4;
        T sum = 0;
        for (unsigned j = 0; j < 4; j++) sum += local_matrix[axis * 4 + j] * tile[point * 4 + j];
        moved[start + i] = sum;
    }
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const dim3 block = block_of(job);
    const Grid grid = {divide_up(job->n, block.x), 1, block, sizeof(T) * block.x * 4};
    return launch_pieces(job, error, transform_tiled<T>, grid, data.first, data.second, data.out, job->n);
}

CODE_FOR_FLOATS(transform_tiled, .launch = run<T>)
