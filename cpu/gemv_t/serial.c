// The textbook loop. It walks down each column in turn, so a 64-byte cache line is fetched once for every element
// in it.
#include "core/typed.h"

static void gemv_t(const Job *job) {
    const size_t m = job->m, n = job->n;
    const Number *a = job->first, *x = job->second;
    Number *y = job->out;

    for (size_t j = 0; j < n; j++) {
        Number sum = 0;
        for (size_t i = 0; i < m; i++) sum += a[i * n + j] * x[i];
        y[j] = sum;
    }
}

PLAIN_CODE(gemv_t_serial, gemv_t);
