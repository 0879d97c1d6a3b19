// Half of the loads in `naive` are of the matrix, and a whole warp reads the same element of it. Constant memory
// serves such a read without using the path to global memory at all.
//
// The copy into constant memory is work on an operand, so it is part of the time. For few points it is most of it.
#include "kernels/common/launch.cuh"

template <typename T>
static __constant__ T matrix[16];

template <typename T>
static __global__ void transform_constant(const T *points, T *moved, size_t n, Origin origin) {
    const size_t point = (origin.x + blockIdx.x) * blockDim.x + threadIdx.x;
    const unsigned axis = blockIdx.y * blockDim.y + threadIdx.y;
    if (point >= n || axis >= 4) return;

    T sum = 0;
    for (unsigned j = 0; j < 4; j++) sum += matrix<T>[axis * 4 + j] * points[point * 4 + j];
    moved[point * 4 + axis] = sum;
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const dim3 block = block_of(job);
    const Grid grid = {divide_up(job->n, block.x), divide_up(4, block.y), block};
    const cudaError_t copied =
        cudaMemcpyToSymbolAsync(matrix<T>, data.first, sizeof matrix<T>, 0, cudaMemcpyDeviceToDevice, stream_of(job));
    return cuda_ok(copied, error) &&
           launch_pieces(job, error, transform_constant<T>, grid, data.second, data.out, job->n);
}

CODE_FOR_FLOATS(transform_constant, .launch = run<T>)
