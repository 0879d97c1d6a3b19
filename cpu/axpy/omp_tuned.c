// `omp` is compiled for the vectors that every CPU has, 16 bytes wide. Wider ones help while x and y fit in the
// caches. Beyond that, memory sets the speed of both.
#include "cpu/vector.h"

static void axpy(const Job *job) {
    const size_t n = job->n, whole = n / LANES * LANES;
    const Number a = (Number)job->scalar, *x = job->second;
    Number *y = job->out;

#pragma omp parallel for num_threads(job->threads) schedule(static)
    for (size_t i = 0; i < whole; i += LANES) store(y + i, a * load(x + i) + load(y + i));
    for (size_t i = whole; i < n; i++) y[i] = a * x[i] + y[i];
}

VECTOR_CODE(axpy_omp_tuned, axpy, no_scratch);
