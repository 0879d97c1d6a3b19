// The textbook loop, with the rows of A shared among threads. Each still touches a cache line of B for every element.
#include "core/typed.h"

static void transpose(const Job *job) {
    const size_t m = job->m, n = job->n;
    const Number *a = job->first;
    Number *b = job->out;

#pragma omp parallel for num_threads(job->threads) schedule(static)
    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < n; j++) b[j * m + i] = a[i * n + j];
}

PLAIN_CODE(transpose_omp, transpose);
