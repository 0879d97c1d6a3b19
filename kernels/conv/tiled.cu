// In `constant`, each pixel is loaded by k² threads. Here a block copies its pixels into shared memory once, with a
// halo of k/2 more on every side. What lies outside the image is stored as zeros, so the sum tests no border.
//
// The halo is loaded by the neighbouring blocks too. At k = 5 a block of 32x8 loads 1.7 pixels for each output, and one
// of 256x1 loads 5.1.
#include "kernels/common/tensor_cores.cuh" // for allow_shared
#include "kernels/conv/constant_filter.cuh"

static __global__ void conv_tiled(const float *image, float *out, size_t m, size_t n, unsigned k, Origin origin) {
    float *tile = dynamic_shared<float>();
    const unsigned height = blockDim.y + k - 1, width = blockDim.x + k - 1;
    const size_t top = (origin.y + blockIdx.y) * blockDim.y, left = (origin.x + blockIdx.x) * blockDim.x;

    for (unsigned y = threadIdx.y; y < height; y += blockDim.y) {
        for (unsigned x = threadIdx.x; x < width; x += blockDim.x) {
            const size_t row = top + y - k / 2, column = left + x - k / 2; // below 0, these wrap to huge numbers
            tile[y * width + x] = row < m && column < n ? image[row * n + column] : 0;
        }
    }
    __syncthreads();

    const size_t i = top + threadIdx.y, j = left + threadIdx.x;
    if (i >= m || j >= n) return; // only now: a thread outside the image has its share of the tile to load
    float sum = 0;
    for (unsigned a = 0; a < k; a++)
        for (unsigned b = 0; b < k; b++) sum += tile[(threadIdx.y + a) * width + threadIdx.x + b] * filter[a * k + b];
    out[i * n + j] = sum;
}

static size_t tile_bytes(const Job *job) {
    return (job->block.y + job->k - 1) * (job->block.x + job->k - 1) * sizeof(float);
}

static bool supports(const Job *job, Error *error) {
    int most = 0;
    return filter_fits(job, error) &&
           cuda_ok(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, job->gpu), error) &&
           (tile_bytes(job) <= static_cast<size_t>(most) ||
            fail(error, EXIT_USAGE, "this block needs %zu bytes of shared memory, and the GPU allows %d",
                 tile_bytes(job), most));
}

static bool prepare(const Job *job, Error *error) { return allow_shared(conv_tiled, tile_bytes(job), error); }

static bool run(const Job *job, Error *error) {
    const Operands<float> data = operands<float>(job);
    const dim3 block = block_of(job);
    const Grid grid = {divide_up(job->n, block.x), divide_up(job->m, block.y), block, tile_bytes(job)};
    return copy_filter(job, error) &&
           launch_pieces(job, error, conv_tiled, grid, data.first, data.out, job->m, job->n, job->k);
}

CODE_FOR(conv_tiled_f32, float, .supports = supports, .prepare = prepare, .launch = run)
