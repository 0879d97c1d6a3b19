// A thread for each pixel of the output. Each multiply-add takes two global loads and a test of the border.
#include "kernels/common/launch.cuh"

static __global__ void conv_naive(const float *image, const float *filter, float *out, size_t m, size_t n, size_t k,
                                  Origin origin) {
    const size_t i = (origin.y + blockIdx.y) * blockDim.y + threadIdx.y;
    const size_t j = (origin.x + blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= m || j >= n) return;

    float sum = 0;
    for (size_t a = 0; a < k; a++) {
        for (size_t b = 0; b < k; b++) {
            const size_t row = i + a - k / 2, column = j + b - k / 2; // below 0, these wrap to huge numbers
            if (row < m && column < n) sum += image[row * n + column] * filter[a * k + b];
        }
    }
    out[i * n + j] = sum;
}

static bool run(const Job *job, Error *error) {
    const Operands<float> data = operands<float>(job);
    const dim3 block = block_of(job);
    const Grid grid = {divide_up(job->n, block.x), divide_up(job->m, block.y), block};
    return launch_pieces(job, error, conv_naive, grid, data.first, data.second, data.out, job->m, job->n, job->k);
}

CODE_FOR(conv_naive_f32, float, .launch = run)
