// Memory is fast only with many bytes in flight: bandwidth times latency, about 2 MB on an H100. A GPU full of `naive`
// threads, each waiting for eight bytes, only just has that. Here each waits for 32.
#include "kernels/common/pack.cuh"

constexpr unsigned THREADS = 256;

template <typename T>
static __global__ void axpy_tuned(T a, const T *__restrict__ x, T *__restrict__ y, size_t n, Origin origin) {
    constexpr int WIDTH = WIDEST<T>;
    const size_t start = flat_index(origin) * WIDTH;
    if (start + WIDTH > n) { // the last few elements do not fill a pack
        for (size_t i = start; i < n; i++) y[i] += a * x[i];
        return;
    }
    const Pack<T, WIDTH> xs = load<WIDTH>(x + start);
    Pack<T, WIDTH> ys = load<WIDTH>(y + start);
    for (int i = 0; i < WIDTH; i++) ys.at[i] += a * xs.at[i];
    store(y + start, ys);
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const Grid grid = {divide_up(job->n, THREADS * WIDEST<T>), 1, THREADS};
    return launch_pieces(job, error, axpy_tuned<T>, grid, static_cast<T>(job->scalar), data.second, data.out, job->n);
}

CODE_FOR_FLOATS(axpy_tuned, .launch = run<T>)
