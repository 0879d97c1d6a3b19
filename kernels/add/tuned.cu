// `naive` has eight bytes in flight for each thread, which is too few to keep memory busy. Here each has 32.
#include "kernels/common/pack.cuh"

template <typename T>
static __global__ void add_tuned(const T *__restrict__ a, const T *__restrict__ b, T *__restrict__ c, size_t count,
                                 Origin origin) {
    constexpr int WIDTH = WIDEST<T>;
    const size_t start = flat_index(origin) * WIDTH;
    if (start + WIDTH > count) { // the last few elements do not fill a pack
        for (size_t i = start; i < count; i++) c[i] = a[i] + b[i];
        return;
    }
    Pack<T, WIDTH> sums = load<WIDTH>(a + start);
    const Pack<T, WIDTH> others = load<WIDTH>(b + start);
    for (int i = 0; i < WIDTH; i++) sums.at[i] += others.at[i];
    store(c + start, sums);
}

template <typename T>
static bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const size_t count = job->m * job->n;
    const unsigned threads = job->card.threads_per_multiprocessor / 2; // the largest blocks that fill a multiprocessor
    const Grid grid = {divide_up(count, size_t{threads} * WIDEST<T>), 1, threads};
    return launch_pieces(job, error, add_tuned<T>, grid, data.first, data.second, data.out, count);
}

CODE_FOR_FLOATS(add_tuned, .launch = run<T>)
