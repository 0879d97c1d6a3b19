// The textbook loop: 32 flops for each point read and written.
#include "core/typed.h"

static void transform(const Job *job) {
    const size_t n = job->n;
    const Number *restrict matrix = job->first, *restrict points = job->second;
    Number *restrict moved = job->out;

    for (size_t i = 0; i < n; i++) {
        for (size_t axis = 0; axis < 4; axis++) {
            Number sum = 0;
            for (size_t j = 0; j < 4; j++) sum += matrix[axis * 4 + j] * points[i * 4 + j];
            moved[i * 4 + axis] = sum;
        }
    }
}

PLAIN_CODE(transform_serial, transform);
