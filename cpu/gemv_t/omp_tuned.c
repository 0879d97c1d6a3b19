// `omp-blocked` loads and stores a sum for every element of A, and reads one row at a time. Here several rows are
// added to the sums at once, in the widest vectors. As in the tuned gemv, those rows are far apart, so that the CPU
// fetches ahead along several streams.
#include <string.h>

#include "cpu/vector.h"

enum { STREAMS = 4, AHEAD = 8 * LANES }; // rows read at once, and how far ahead in each to prefetch

// Each band of rows has its own sums to clear and to add up, which is wasteful if it has few rows. Threads then
// stand side by side instead.
static size_t count_bands(const Job *job) {
    enum { FEW_ROWS = 32 };
    const size_t threads = job->threads;
    return job->m < threads * FEW_ROWS && job->n > job->m ? 1 : threads;
}

// The distance between two bands' sums. CPUs fetch lines in pairs, and no two threads should write to one pair.
static size_t band_stride(const Job *job) { return (divide_up(job->n, LINE) + 2) * LINE; }

static size_t scratch_bytes(const Job *job) { return count_bands(job) * band_stride(job) * sizeof(Number); }

// Adds `count` rows, which are `gap` apart. Inlining makes `count` a constant, and the weights registers.
__attribute__((always_inline)) static inline void add_rows(const Number *a, const Number *x, Number *sums,
                                                           size_t columns, size_t n, size_t count, size_t gap) {
    const size_t whole = columns / LANES * LANES;
    Number weights[STREAMS];
    for (size_t r = 0; r < count; r++) weights[r] = x[r * gap];
    for (size_t j = 0; j < whole; j += LANES) {
        Vector sum = load(sums + j);
        for (size_t r = 0; r < count; r++) {
            prefetch(a + r * gap * n + j, AHEAD);
            sum += weights[r] * load(a + r * gap * n + j);
        }
        store(sums + j, sum);
    }
    for (size_t j = whole; j < columns; j++) {
        Number sum = sums[j];
        for (size_t r = 0; r < count; r++) sum += weights[r] * a[r * gap * n + j];
        sums[j] = sum;
    }
}

static void sum_rectangle(const Job *job, IndexRange rows, IndexRange columns, Number *sums) {
    const size_t n = job->n, gap = rows.count / STREAMS;
    const Number *a = (const Number *)job->first + rows.first * n + columns.first;
    const Number *x = (const Number *)job->second + rows.first;
    memset(sums, 0, columns.count * sizeof(Number));
    for (size_t i = 0; i < gap; i++) add_rows(a + i * n, x + i, sums, columns.count, n, STREAMS, gap);
    for (size_t i = STREAMS * gap; i < rows.count; i++) add_rows(a + i * n, x + i, sums, columns.count, n, 1, 0);
}

static void gemv_t(const Job *job) {
    const size_t threads = job->threads, bands = count_bands(job), across = threads / bands, stride = band_stride(job);
    Number *y = job->out, *sums = job->scratch;

#pragma omp parallel num_threads(job->threads)
    {
#pragma omp for schedule(static)
        for (size_t part = 0; part < threads; part++) {
            const IndexRange rows = share(job->m, 1, part / across, bands);
            const IndexRange columns = share(job->n, LINE, part % across, across);
            sum_rectangle(job, rows, columns, sums + part / across * stride + columns.first);
        }
#pragma omp for schedule(static) nowait
        for (size_t part = 0; part < threads; part++) {
            const IndexRange columns = share(job->n, LINE, part, threads);
            memcpy(y + columns.first, sums + columns.first, columns.count * sizeof(Number));
            for (size_t band = 1; band < bands; band++)
                for (size_t j = columns.first; j < columns.first + columns.count; j++) y[j] += sums[band * stride + j];
        }
    }
}

VECTOR_CODE(gemv_t_omp_tuned, gemv_t, scratch_bytes);
