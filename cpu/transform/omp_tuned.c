// `omp` computes each coordinate as a sum along a row of the matrix, and sums across a vector's lanes are slow.
//
// A moved point is also the matrix's four columns, weighted by x, y, z and w. That takes four multiply-adds on whole
// vectors, with the columns held in registers, and a wide vector moves several points at once.
#include <string.h>

#include "cpu/vector.h"

// A group is as many points as fill a Vector, or one if it needs more than that.
enum { GROUP = LANES < 4 ? 4 : LANES };
typedef Number Group __attribute__((vector_size(GROUP * sizeof(Number))));

// Moves the points that make up `count` elements, which is at most a group.
static inline void move_group(const Group columns[4], const Number *points, Number *moved, size_t count) {
    Group group = {0}, sum = {0};
    memcpy(&group, points, count * sizeof(Number));
#pragma GCC unroll 4
    for (size_t axis = 0; axis < 4; axis++) {
        Number lanes[GROUP];
#pragma GCC unroll 16
        for (size_t lane = 0; lane < GROUP; lane++) lanes[lane] = group[lane / 4 * 4 + axis];
        Group weights;
        memcpy(&weights, lanes, sizeof weights);
        sum += columns[axis] * weights;
    }
    memcpy(moved, &sum, count * sizeof(Number));
}

static void transform(const Job *job) {
    const size_t parts = job->threads;
    const Number *matrix = job->first, *points = job->second;
    Number *moved = job->out;
    Number repeated[4][GROUP]; // each column, once for every point in a group
    for (size_t axis = 0; axis < 4; axis++)
        for (size_t lane = 0; lane < GROUP; lane++) repeated[axis][lane] = matrix[lane % 4 * 4 + axis];

#pragma omp parallel for num_threads(job->threads) schedule(static)
    for (size_t part = 0; part < parts; part++) {
        Group columns[4];
        memcpy(columns, repeated, sizeof columns);

        const IndexRange span = share(4 * job->n, LINE, part, parts);
        const size_t rest = span.count % GROUP, end = span.first + span.count - rest;
        for (size_t i = span.first; i < end; i += GROUP) move_group(columns, points + i, moved + i, GROUP);
        if (rest > 0) move_group(columns, points + end, moved + end, rest);
    }
}

VECTOR_CODE(transform_omp_tuned, transform, no_scratch);
