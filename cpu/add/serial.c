// The textbook loop. The rows lie end to end, so a matrix is added as one long vector.
#include "core/typed.h"

static void add(const Job *job) {
    const size_t count = job->m * job->n;
    const Number *a = job->first, *b = job->second;
    Number *c = job->out;

    for (size_t i = 0; i < count; i++) c[i] = a[i] + b[i];
}

PLAIN_CODE(add_serial, add);
