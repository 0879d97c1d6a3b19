// The textbook loop: two flops for two reads and a write, so memory sets its speed.
#include "core/typed.h"

static void axpy(const Job *job) {
    const size_t n = job->n;
    const Number a = (Number)job->scalar, *x = job->second;
    Number *y = job->out;

    for (size_t i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

PLAIN_CODE(axpy_serial, axpy);
