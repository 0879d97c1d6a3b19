// `omp` walks down columns. Here each thread takes a band of rows and reads along them, adding each to a vector of
// sums of its own, a block of columns at a time so that those sums stay in the L1 cache. The bands' sums are added
// at the end.
#include "core/counts.h"
#include "core/typed.h"

enum { COLUMNS = 2048, CACHE_LINE = 64 };

// The distance between two bands' sums. A cache line that two threads both wrote would bounce between their cores.
static size_t band_stride(const Job *job) { return job->n + CACHE_LINE / sizeof(Number); }

static size_t scratch_bytes(const Job *job) { return job->threads * band_stride(job) * sizeof(Number); }

static void sum_band(const Number *restrict a, const Number *restrict x, Number *restrict sums, size_t rows, size_t n) {
    for (size_t start = 0; start < n; start += COLUMNS) {
        const size_t end = smaller(start + COLUMNS, n);
        for (size_t j = start; j < end; j++) sums[j] = 0;
        for (size_t i = 0; i < rows; i++)
            for (size_t j = start; j < end; j++) sums[j] += a[i * n + j] * x[i];
    }
}

static void gemv_t(const Job *job) {
    const size_t m = job->m, n = job->n, bands = job->threads, stride = band_stride(job);
    const Number *a = job->first, *x = job->second;
    Number *y = job->out, *sums = job->scratch;

#pragma omp parallel num_threads(job->threads)
    {
#pragma omp for schedule(static)
        for (size_t band = 0; band < bands; band++) {
            const size_t first = m * band / bands, end = m * (band + 1) / bands;
            sum_band(a + first * n, x + first, sums + band * stride, end - first, n);
        }
#pragma omp for schedule(static)
        for (size_t j = 0; j < n; j++) {
            Number sum = 0;
            for (size_t band = 0; band < bands; band++) sum += sums[band * stride + j];
            y[j] = sum;
        }
    }
}

PLAIN_LAUNCH(gemv_t)

const Code TYPED(gemv_t_omp_blocked) = {.scratch_bytes = scratch_bytes, .launch = launch};
