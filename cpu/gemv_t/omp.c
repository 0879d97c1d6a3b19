// The textbook loop, with the columns shared among threads. Each thread still walks down its columns.
#include "core/typed.h"

static void gemv_t(const Job *job) {
    const size_t m = job->m, n = job->n;
    const Number *a = job->first, *x = job->second;
    Number *y = job->out;

#pragma omp parallel for num_threads(job->threads) schedule(static)
    for (size_t j = 0; j < n; j++) {
        Number sum = 0;
        for (size_t i = 0; i < m; i++) sum += a[i * n + j] * x[i];
        y[j] = sum;
    }
}

PLAIN_CODE(gemv_t_omp, gemv_t);
