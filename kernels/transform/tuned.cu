// `tiled` moves four bytes a thread, and too few bytes are in flight to keep memory busy. Here a thread takes a whole
// point with 16-byte loads and stores, and needs no shared memory. That makes it as fast as a plain copy.
#include "kernels/common/pack.cuh"

constexpr unsigned THREADS = 256;

template <typename T>
using Point = Pack<T, 4>;

template <typename T>
static __global__ void transform_tuned(const T *__restrict__ matrix, const T *__restrict__ points,
                                       T *__restrict__ moved, size_t n, Origin origin) {
    const size_t index = flat_index(origin);
    if (index >= n) return;

    const Point<T> point = load<4>(points + index * 4);
    Point<T> result = {};
    for (int axis = 0; axis < 4; axis++) {
        const Point<T> row = load<4>(matrix + axis * 4);
        for (int j = 0; j < 4; j++) result.at[axis] += row.at[j] * point.at[j];
    }
    store(moved + index * 4, result);
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const Grid grid = {divide_up(job->n, THREADS), 1, THREADS};
    return launch_pieces(job, error, transform_tuned<T>, grid, data.first, data.second, data.out, job->n);
}

CODE_FOR_FLOATS(transform_tuned, .launch = run<T>)
