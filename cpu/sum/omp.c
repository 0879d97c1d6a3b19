// The textbook loop, shared among threads. `reduction` gives each thread a sum of its own and adds those at the end,
// so the last bits of the result depend on the number of threads.
#include "core/typed.h"

static void sum(const Job *job) {
    const size_t n = job->n;
    const Number *x = job->first;

    Number total = 0;
#pragma omp parallel for num_threads(job->threads) schedule(static) reduction(+ : total)
    for (size_t i = 0; i < n; i++) total += x[i];
    *(Number *)job->out = total;
}

PLAIN_CODE(sum_omp, sum);
