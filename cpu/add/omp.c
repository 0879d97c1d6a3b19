// The textbook loop, shared among threads. It scales until they fill the memory bus.
#include "core/typed.h"

static void add(const Job *job) {
    const size_t count = job->m * job->n;
    const Number *a = job->first, *b = job->second;
    Number *c = job->out;

#pragma omp parallel for num_threads(job->threads) schedule(static)
    for (size_t i = 0; i < count; i++) c[i] = a[i] + b[i];
}

PLAIN_CODE(add_omp, add);
