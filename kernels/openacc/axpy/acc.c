// The textbook loop under `parallel loop gang vector` leaves memory idle: the compiler cannot tell that y is not x, so
// a lane's next loads wait for its last store. Here a lane loads a group before it stores any. The group's elements
// lie LANES apart, so that neighbouring lanes read neighbouring elements.
#include "kernels/openacc/loops.h"

enum { LANES = 128, BATCH = 8, PER_GANG = LANES * BATCH };

static void axpy(const Job *job) {
    const Number *x = job->second;
    Number *y = job->out;

#pragma acc parallel loop gang vector present(job[:1], x[:job->n], y[:job->n]) async(QUEUE)                            \
    num_gangs(gangs(divide_up(job->n, PER_GANG))) vector_length(LANES)
    for (size_t lane = 0; lane < divide_up(job->n, PER_GANG) * LANES; lane++) {
        const size_t n = job->n, first = lane / LANES * LANES * BATCH + lane % LANES;
        const Number a = (Number)job->scalar;
        if (first + (BATCH - 1) * LANES < n) {
            Number sums[BATCH];
            for (size_t b = 0; b < BATCH; b++) sums[b] = a * x[first + b * LANES] + y[first + b * LANES];
            for (size_t b = 0; b < BATCH; b++) y[first + b * LANES] = sums[b];
        } else {
            for (size_t i = first; i < n; i += LANES) y[i] = a * x[i] + y[i];
        }
    }
}

LOOP_CODE(axpy_acc, axpy, .region = &openacc_region);
