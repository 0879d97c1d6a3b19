// A thread for each element, which adds it to the result. With a plain +=, two threads could read the same old sum, and
// one's element would be lost. atomicAdd makes them take turns, so the whole GPU works as one slow thread.
//
// It has the rounding error of one running sum, and its last bits depend on the order in which the threads arrive.
#include "kernels/common/launch.cuh"

template <typename T>
static __global__ void sum_naive(const T *x, T *sum, size_t n, Origin origin) {
    const size_t i = flat_index(origin);
    if (i < n) atomicAdd(sum, x[i]);
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    return cuda_ok(cudaMemsetAsync(data.out, 0, sizeof(T), stream_of(job)), error) &&
           launch_pieces(job, error, sum_naive<T>, flat_grid(job, job->n), data.first, data.out, job->n);
}

CODE_FOR_FLOATS_AND_I32(sum_naive, .launch = run<T>)
