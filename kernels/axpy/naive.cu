// A thread for each element. Two flops for twelve bytes in f32: memory sets the speed, and shared memory cannot
// help, since nothing is read twice.
#include "kernels/common/launch.cuh"

template <typename T>
static __global__ void axpy_naive(T a, const T *x, T *y, size_t n, Origin origin) {
    const size_t i = flat_index(origin);
    if (i < n) y[i] = a * x[i] + y[i];
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    return launch_pieces(job, error, axpy_naive<T>, flat_grid(job, job->n), static_cast<T>(job->scalar), data.second,
                         data.out, job->n);
}

CODE_FOR_FLOATS(axpy_naive, .launch = run<T>)
