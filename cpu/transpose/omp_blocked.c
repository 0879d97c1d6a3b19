// In `omp`, a cache line of B is evicted before its next element is written. Here the matrix is cut into tiles whose
// lines of A and of B all fit in the cache, so that each line comes from memory once.
#include "core/counts.h"
#include "core/typed.h"

enum { TILE = 32 };

static void transpose(const Job *job) {
    const size_t m = job->m, n = job->n;
    const Number *a = job->first;
    Number *b = job->out;

#pragma omp parallel for num_threads(job->threads) collapse(2) schedule(static)
    for (size_t top = 0; top < m; top += TILE)
        for (size_t left = 0; left < n; left += TILE)
            for (size_t j = left; j < smaller(left + TILE, n); j++)
                for (size_t i = top; i < smaller(top + TILE, m); i++) b[j * m + i] = a[i * n + j];
}

PLAIN_CODE(transpose_omp_blocked, transpose);
