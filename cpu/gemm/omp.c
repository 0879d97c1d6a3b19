// The textbook loop, with the rows of C shared among threads. No two threads write the same element, so none waits
// for another. Each still walks down the columns of B, and is as slow as `serial` on its share.
#include "core/typed.h"

static void gemm(const Job *job) {
    const size_t m = job->m, n = job->n, k = job->k;
    const Number *a = job->first, *b = job->second;
    Number *c = job->out;

#pragma omp parallel for num_threads(job->threads) schedule(static)
    for (size_t i = 0; i < m; i++) {
        for (size_t j = 0; j < n; j++) {
            Number sum = 0;
            for (size_t p = 0; p < k; p++) sum += a[i * k + p] * b[p * n + j];
            c[i * n + j] = sum;
        }
    }
}

PLAIN_CODE(gemm_omp, gemm);
