// Lanes run along a row, so that their loads coalesce, and `reduction` adds up their sums. Among 32 lanes, GCC does
// that with shuffles. Among more it uses a lock-free loop on shared memory, which pays only for very long rows.
#include "kernels/openacc/loops.h"

enum { LANES = 32, WORKERS = 8, WORKERS_ON_A_ROW = 16 };

static void worker_for_each_row(const Job *job) {
    const Number *a = job->first, *x = job->second;
    Number *y = job->out;

#pragma acc parallel loop gang worker present(job[:1], a[:job->m * job->n], x[:job->n], y[:job->m]) async(QUEUE)       \
    num_gangs(gangs(divide_up(job->m, WORKERS))) num_workers(WORKERS) vector_length(LANES)
    for (size_t i = 0; i < job->m; i++) {
        const size_t n = job->n;
        Number sum = 0;
#pragma acc loop vector reduction(+ : sum)
        for (size_t j = 0; j < n; j++) sum += a[i * n + j] * x[j];
        y[i] = sum;
    }
}

static void gang_for_each_row(const Job *job) {
    const Number *a = job->first, *x = job->second;
    Number *y = job->out;

#pragma acc parallel loop gang present(job[:1], a[:job->m * job->n], x[:job->n], y[:job->m]) async(QUEUE)              \
    num_gangs(gangs(job->m)) num_workers(WORKERS_ON_A_ROW) vector_length(LANES)
    for (size_t i = 0; i < job->m; i++) {
        const size_t n = job->n;
        Number sum = 0;
#pragma acc loop worker vector reduction(+ : sum)
        for (size_t j = 0; j < n; j++) sum += a[i * n + j] * x[j];
        y[i] = sum;
    }
}

// A few rows, with a worker each, would leave most of the GPU idle.
static void gemv(const Job *job) {
    if (job->n >= 2048 && job->n >= 8 * job->m)
        gang_for_each_row(job);
    else
        worker_for_each_row(job);
}

LOOP_CODE(gemv_acc, gemv, .region = &openacc_region);
