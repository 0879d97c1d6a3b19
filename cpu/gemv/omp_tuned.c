// In `omp` each addition waits for the one before. Here every lane of a vector has a sum of its own, and a thread
// reads several rows at once, which share each load of x.
//
// Those rows are far apart. The CPU then sees several long streams, and fetches ahead along each: one core gets more
// from memory that way than from one stream, or from short neighbouring rows read in turns.
#include "cpu/vector.h"

// The rows read at once, and how far ahead in each to prefetch. Rows a power of two apart compete for the same sets of
// the L1 cache, and with more streams they would evict each other's lines before those are used.
enum { STREAMS = 4, AHEAD = 8 * LANES };

// Adds 16-byte pieces first, which takes fewer instructions than a lane at a time.
static Number add_lanes(Vector vector) {
    typedef Number Piece __attribute__((vector_size(16)));
    const union {
        Vector whole;
        Piece pieces[VECTOR_BYTES / 16];
    } parts = {vector};
    Piece piece = parts.pieces[0];
    for (size_t i = 1; i < VECTOR_BYTES / 16; i++) piece += parts.pieces[i];
    Number sum = piece[0];
    for (size_t i = 1; i < 16 / sizeof(Number); i++) sum += piece[i];
    return sum;
}

// Computes `count` elements of y, which are `gap` apart. Inlining makes `count` a constant, and the sums registers.
__attribute__((always_inline)) static inline void multiply_rows(const Number *a, const Number *x, Number *y, size_t n,
                                                                size_t count, size_t gap) {
    const size_t whole = n / LANES * LANES;
    Vector sums[STREAMS];
    for (size_t r = 0; r < count; r++) sums[r] = (Vector){0};
    for (size_t j = 0; j < whole; j += LANES) {
        for (size_t r = 0; r < count; r++) {
            prefetch(a + r * gap * n + j, AHEAD);
            sums[r] += load(a + r * gap * n + j) * load(x + j);
        }
    }
    Number totals[STREAMS];
    for (size_t r = 0; r < count; r++) totals[r] = add_lanes(sums[r]);
    for (size_t j = whole; j < n; j++)
        for (size_t r = 0; r < count; r++) totals[r] += a[r * gap * n + j] * x[j];
    for (size_t r = 0; r < count; r++) y[r * gap] = totals[r];
}

static void gemv(const Job *job) {
    const size_t n = job->n, bands = job->threads;
    const Number *a = job->first, *x = job->second;
    Number *y = job->out;

#pragma omp parallel for num_threads(job->threads) schedule(static)
    for (size_t band = 0; band < bands; band++) {
        const IndexRange rows = share(job->m, 1, band, bands);
        const size_t gap = rows.count / STREAMS, end = rows.first + rows.count;
        for (size_t i = rows.first; i < rows.first + gap; i++) multiply_rows(a + i * n, x, y + i, n, STREAMS, gap);
        for (size_t i = rows.first + STREAMS * gap; i < end; i++) multiply_rows(a + i * n, x, y + i, n, 1, 0);
    }
}

VECTOR_CODE(gemv_omp_tuned, gemv, no_scratch);
