// A thread for each coordinate of the output: x runs over the points, and y over their four coordinates.
//
// A warp's stores are four elements apart, so each fills only a quarter of the memory that it touches. A block
// that is four threads high, such as 256x4, at least reads each point from memory once.
#include "kernels/common/launch.cuh"

template <typename T>
static __global__ void transform_naive(const T *matrix, const T *points, T *moved, size_t n, Origin origin) {
    const size_t point = (origin.x + blockIdx.x) * blockDim.x + threadIdx.x;
    const unsigned axis = blockIdx.y * blockDim.y + threadIdx.y;
    if (point >= n || axis >= 4) return;

    T sum = 0;
    for (unsigned j = 0; j < 4; j++) sum += matrix[axis * 4 + j] * points[point * 4 + j];
    moved[point * 4 + axis] = sum;
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const dim3 block = block_of(job);
    const Grid grid = {divide_up(job->n, block.x), divide_up(4, block.y), block};
    return launch_pieces(job, error, transform_naive<T>, grid, data.first, data.second, data.out, job->n);
}

CODE_FOR_FLOATS(transform_naive, .launch = run<T>)
