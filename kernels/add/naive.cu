// A thread for each element. The rows lie end to end, so a matrix is added as one long vector.
//
// The kernel moves twelve bytes for each flop in f32, and so do the copies to and from the GPU, over a link that is
// tens of times slower than its memory. No kernel can win that time back.
#include "kernels/common/launch.cuh"

template <typename T>
static __global__ void add_naive(const T *a, const T *b, T *c, size_t count, Origin origin) {
    const size_t i = flat_index(origin);
    if (i < count) c[i] = a[i] + b[i];
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const size_t count = job->m * job->n;
    return launch_pieces(job, error, add_naive<T>, flat_grid(job, count), data.first, data.second, data.out, count);
}

CODE_FOR_FLOATS(add_naive, .launch = run<T>)
