#include "core/stats.h"

#include <math.h>
#include <string.h>

#include "core/list.h"

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Each sample falls below the true median with probability 1/2, so the number that do is binomial. Returns the
// largest rank r for which fewer than r do so with probability at most 2.5%, or 0 if there is none.
static size_t interval_rank(size_t count) {
    double log_probability = (double)count * log(0.5), tail = 0;
    for (size_t rank = 0;; rank++) {
        tail += exp(log_probability);
        if (tail > 0.025) return rank;
        log_probability += log((double)(count - rank) / (double)(rank + 1));
    }
}

Summary summarise(const double *samples, size_t count) {
    double *sorted = memcpy(allocate(count, sizeof *sorted), samples, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    const size_t rank = interval_rank(count);
    const Summary summary = {.median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                             .min = sorted[0],
                             .low = rank ? sorted[rank - 1] : (double)NAN,
                             .high = rank ? sorted[count - rank] : (double)NAN,
                             .count = count};
    free(sorted);
    return summary;
}

bool summary_is_steady(Summary summary) {
    return summary.low >= 0.99 * summary.median && summary.high <= 1.01 * summary.median;
}
