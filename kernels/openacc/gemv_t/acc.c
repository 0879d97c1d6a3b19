// Lanes must run along a row for their loads to coalesce, but a lane for each column is too few lanes. So A is cut
// into strips of rows: one region sums each column of each strip, and a second adds up the strips. They share a
// queue, so the second waits for the first.
#include "kernels/openacc/loops.h"

enum { STRIP_HEIGHT = 64, LANES = 32, WORKERS = 8 };

#pragma acc routine seq
static inline size_t strips(const Job *job) { return divide_up(job->m, STRIP_HEIGHT); }

static size_t scratch_bytes(const Job *job) { return strips(job) * job->n * sizeof(Number); }

static void gemv_t(const Job *job) {
    const Number *a = job->first, *x = job->second;
    Number *y = job->out, *sums = job->scratch;

#pragma acc parallel loop gang vector present(job[:1], a[:job->m * job->n], x[:job->m], sums[:strips(job) * job->n])   \
    async(QUEUE) num_gangs(gangs(divide_up(strips(job) * job->n, LANES))) vector_length(LANES)
    for (size_t s = 0; s < strips(job) * job->n; s++) {
        const size_t n = job->n, j = s % n, top = s / n * STRIP_HEIGHT, bottom = smaller(top + STRIP_HEIGHT, job->m);
        Number sum = 0;
        for (size_t i = top; i < bottom; i++) sum += a[i * n + j] * x[i];
        sums[s] = sum;
    }

#pragma acc parallel loop gang worker present(job[:1], sums[:strips(job) * job->n], y[:job->n]) async(QUEUE)           \
    num_gangs(gangs(divide_up(job->n, WORKERS))) num_workers(WORKERS) vector_length(LANES)
    for (size_t j = 0; j < job->n; j++) {
        const size_t n = job->n;
        Number sum = 0;
#pragma acc loop vector reduction(+ : sum)
        for (size_t strip = 0; strip < strips(job); strip++) sum += sums[strip * n + j];
        y[j] = sum;
    }
}

LOOP_CODE(gemv_t_acc, gemv_t, .scratch_bytes = scratch_bytes, .region = &openacc_region);
