// The textbook loop. It reads A in order, and touches a new cache line of B for every element that it writes.
#include "core/typed.h"

static void transpose(const Job *job) {
    const size_t m = job->m, n = job->n;
    const Number *a = job->first;
    Number *b = job->out;

    for (size_t i = 0; i < m; i++)
        for (size_t j = 0; j < n; j++) b[j * m + i] = a[i * n + j];
}

PLAIN_CODE(transpose_serial, transpose);
