// The textbook loop under one directive. Each gang takes a stretch of the vectors and its lanes step through that
// side by side, so their loads coalesce. A gang is slow to start in GCC's code, so each lane gets several elements.
#include "acc/loops.h"

enum { LANES = 128, PER_LANE = 8 };

static void axpy(const Job *job) {
    const Number *x = job->second;
    Number *y = job->out;

#pragma acc parallel present(job[:1], x[:job->n], y[:job->n]) async(QUEUE)                                             \
    num_gangs(gangs(pieces(job->n, LANES *PER_LANE))) vector_length(LANES)
    {
        const Number a = (Number)job->scalar;
#pragma acc loop gang vector
        for (size_t i = 0; i < job->n; i++) y[i] = a * x[i] + y[i];
    }
}

LOOP_CODE(axpy_acc, axpy, .region = &openacc_region);
