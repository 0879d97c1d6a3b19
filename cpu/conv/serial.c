// The textbook loops: for each pixel, the weighted sum of its k×k neighbours.
#include "core/typed.h"

static void conv(const Job *job) {
    const size_t m = job->m, n = job->n, k = job->k;
    const Number *image = job->first, *filter = job->second;
    Number *out = job->out;

    for (size_t i = 0; i < m; i++) {
        for (size_t j = 0; j < n; j++) {
            Number sum = 0;
            for (size_t a = 0; a < k; a++) {
                for (size_t b = 0; b < k; b++) {
                    const size_t row = i + a - k / 2, column = j + b - k / 2; // below 0, these wrap to huge numbers
                    if (row < m && column < n) sum += image[row * n + column] * filter[a * k + b];
                }
            }
            out[i * n + j] = sum;
        }
    }
}

PLAIN_CODE(conv_serial, conv);
