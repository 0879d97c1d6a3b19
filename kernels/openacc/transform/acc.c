// A lane takes whole points. It makes all four sums before it stores any: the compiler cannot tell that `moved` is
// not `points` or `matrix`, and would load them again after each store.
#include "kernels/openacc/loops.h"

enum { LANES = 128, PER_LANE = 4 };

static void transform(const Job *job) {
    const Number *matrix = job->first, *points = job->second;
    Number *moved = job->out;

#pragma acc parallel loop gang vector present(job[:1], matrix[:16], points[:4 * job->n], moved[:4 * job->n])           \
    async(QUEUE) num_gangs(gangs(divide_up(job->n, LANES *PER_LANE))) vector_length(LANES)
    for (size_t i = 0; i < job->n; i++) {
        Number sums[4] = {0};
        for (size_t axis = 0; axis < 4; axis++)
            for (size_t j = 0; j < 4; j++) sums[axis] += matrix[axis * 4 + j] * points[i * 4 + j];
        for (size_t axis = 0; axis < 4; axis++) moved[i * 4 + axis] = sums[axis];
    }
}

LOOP_CODE(transform_acc, transform, .region = &openacc_region);
