// In CUDA's terms a gang is a block, a worker is a warp, and a vector lane is a thread.
//
// With one element of C for each lane, as in `naive`, every multiply-add waits for two loads, and GCC's code for that
// is slower than nvcc's. Nor does GCC act on the `cache` directive, which would stand for `tiled`. So each lane keeps
// a patch of C in registers, as in `register`: in f32, 8 loads then feed 16 multiply-adds.
#include "kernels/openacc/loops.h"

// The patch that measured fastest is 4×4 in f32, and 8×2 in f64.
enum { COLUMNS = 16 / sizeof(Number), ROWS = 16 / COLUMNS };
enum { WORKERS = 4, LANES = 32, TILE_HEIGHT = WORKERS * ROWS, TILE_WIDTH = LANES * COLUMNS };

// The patch's columns lie LANES apart, so that neighbouring lanes read neighbouring elements of B. Where it overhangs
// C, it reads the last row or column again and stores nothing.
#pragma acc routine seq
static inline void multiply_patch(const Number *a, const Number *b, Number *c, size_t m, size_t n, size_t k, size_t i,
                                  size_t j) {
    Number sums[ROWS][COLUMNS] = {{0}};
    for (size_t p = 0; p < k; p++)
        for (size_t r = 0; r < ROWS; r++)
            for (size_t s = 0; s < COLUMNS; s++)
                sums[r][s] += a[smaller(i + r, m - 1) * k + p] * b[p * n + smaller(j + s * LANES, n - 1)];
    for (size_t r = 0; r < ROWS; r++)
        for (size_t s = 0; s < COLUMNS; s++)
            if (i + r < m && j + s * LANES < n) c[(i + r) * n + j + s * LANES] = sums[r][s];
}

static void gemm(const Job *job) {
    const Number *a = job->first, *b = job->second;
    Number *c = job->out;

#pragma acc parallel present(job[:1], a[:job->m * job->k], b[:job->k * job->n], c[:job->m * job->n]) async(QUEUE)      \
    num_gangs(gangs(divide_up(job->m, TILE_HEIGHT) * divide_up(job->n, TILE_WIDTH))) num_workers(WORKERS)              \
        vector_length(LANES)
    {
        const size_t m = job->m, n = job->n, k = job->k, across = divide_up(n, TILE_WIDTH);
#pragma acc loop gang
        for (size_t tile = 0; tile < divide_up(m, TILE_HEIGHT) * across; tile++) {
            const size_t top = tile / across * TILE_HEIGHT, left = tile % across * TILE_WIDTH;
#pragma acc loop worker
            for (size_t i = top; i < smaller(top + TILE_HEIGHT, m); i += ROWS) {
#pragma acc loop vector
                for (size_t j = left; j < smaller(left + LANES, n); j++) multiply_patch(a, b, c, m, n, k, i, j);
            }
        }
    }
}

LOOP_CODE(gemm_acc, gemm, .region = &openacc_region);
