// `omp` fetches a cache line of B for every multiplication. Two changes mend that.
//
// Loop order: with j innermost, a row of B is scaled and added to a row of C. Both are read in order, and the
// additions are independent, so the compiler can use SIMD.
//
// Blocking: one DEPTH×COLUMNS block of B (128 KiB in f32) serves ROWS rows of C while it is still in the L2 cache.
#include "core/counts.h"
#include "core/typed.h"

enum { ROWS = 32, COLUMNS = 256, DEPTH = 128 };

// c (rows × columns) = a (rows × k) · b (k × columns), where the rows of b and c are n apart.
static void multiply_tile(const Number *restrict a, const Number *restrict b, Number *restrict c, size_t rows,
                          size_t columns, size_t n, size_t k) {
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++) c[i * n + j] = 0;

    for (size_t start = 0; start < k; start += DEPTH)
        for (size_t i = 0; i < rows; i++)
            for (size_t p = start; p < smaller(start + DEPTH, k); p++)
                for (size_t j = 0; j < columns; j++) c[i * n + j] += a[i * k + p] * b[p * n + j];
}

static void gemm(const Job *job) {
    const size_t m = job->m, n = job->n, k = job->k;
    const Number *a = job->first, *b = job->second;
    Number *c = job->out;

#pragma omp parallel for num_threads(job->threads) collapse(2) schedule(static)
    for (size_t i = 0; i < m; i += ROWS)
        for (size_t j = 0; j < n; j += COLUMNS)
            multiply_tile(a + i * k, b + j, c + i * n + j, smaller(ROWS, m - i), smaller(COLUMNS, n - j), n, k);
}

PLAIN_CODE(gemm_omp_blocked, gemm);
