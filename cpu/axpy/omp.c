// The textbook loop, shared among threads. One core cannot fill the memory bus, but a few can; on short vectors,
// waking the threads costs more than they save.
#include "core/typed.h"

static void axpy(const Job *job) {
    const size_t n = job->n;
    const Number a = (Number)job->scalar, *x = job->second;
    Number *y = job->out;

#pragma omp parallel for num_threads(job->threads) schedule(static)
    for (size_t i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

PLAIN_CODE(axpy_omp, axpy);
