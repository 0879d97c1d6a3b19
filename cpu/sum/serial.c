// The textbook loop. Each addition of floats waits for the one before, since another order would round differently.
// One running sum is also the least accurate order: every term is rounded to the last place of a large number.
#include "core/typed.h"

static void sum(const Job *job) {
    const size_t n = job->n;
    const Number *x = job->first;

    Number total = 0;
    for (size_t i = 0; i < n; i++) total += x[i];
    *(Number *)job->out = total;
}

PLAIN_CODE(sum_serial, sum);
