// The textbook loop, with the rows shared among threads. It scales until they fill the memory bus.
#include "core/typed.h"

static void gemv(const Job *job) {
    const size_t m = job->m, n = job->n;
    const Number *a = job->first, *x = job->second;
    Number *y = job->out;

#pragma omp parallel for num_threads(job->threads) schedule(static)
    for (size_t i = 0; i < m; i++) {
        Number sum = 0;
        for (size_t j = 0; j < n; j++) sum += a[i * n + j] * x[j];
        y[i] = sum;
    }
}

PLAIN_CODE(gemv_omp, gemv);
