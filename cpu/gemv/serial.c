// The textbook loop. It reads A in order, but each addition waits for the one before: the compiler may not reorder a
// floating-point sum, so it cannot use SIMD here.
#include "core/typed.h"

static void gemv(const Job *job) {
    const size_t m = job->m, n = job->n;
    const Number *a = job->first, *x = job->second;
    Number *y = job->out;

    for (size_t i = 0; i < m; i++) {
        Number sum = 0;
        for (size_t j = 0; j < n; j++) sum += a[i * n + j] * x[j];
        y[i] = sum;
    }
}

PLAIN_CODE(gemv_serial, gemv);
