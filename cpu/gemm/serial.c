// The textbook loop. Its inner loop walks down a column of B, so each step uses one element of a new cache line.
// Once a column's lines no longer stay in cache, the time grows much faster than n³.
#include "core/typed.h"

static void gemm(const Job *job) {
    const size_t m = job->m, n = job->n, k = job->k;
    const Number *a = job->first, *b = job->second;
    Number *c = job->out;

    for (size_t i = 0; i < m; i++) {
        for (size_t j = 0; j < n; j++) {
            Number sum = 0;
            for (size_t p = 0; p < k; p++) sum += a[i * k + p] * b[p * n + j];
            c[i * n + j] = sum;
        }
    }
}

PLAIN_CODE(gemm_serial, gemm);
