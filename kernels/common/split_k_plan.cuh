// Split-K for the tuned gemv and gemv-t. Each chooses a Plan for the job, and the rest is the same for both.
#pragma once

#include "kernels/common/column_sums.cuh"

template <typename T>
struct Plan {
    void (*kernel)(const T *a, const T *x, T *sums, size_t m, size_t n);
    Grid grid;      // with more than one block in y, each takes a split of every sum, and a second launch adds them
    size_t outputs; // the length of y

    size_t scratch_bytes() const { return grid.y > 1 ? grid.y * outputs * sizeof(T) : 0; }

    bool run(const Job *job, Error *error) const {
        const Operands<T> data = operands<T>(job);
        T *sums = grid.y > 1 ? data.scratch : data.out;
        return launch(job, error, kernel, grid, data.first, data.second, sums, job->m, job->n) &&
               (grid.y == 1 || reduce_splits(job, sums, data.out, grid.y, outputs, error));
    }
};

// A Code's hooks, from the function that chooses its Plan.
template <auto CHOOSE>
size_t plan_scratch_bytes(const Job *job) {
    return CHOOSE(job).scratch_bytes();
}

template <auto CHOOSE>
bool run_plan(const Job *job, Error *error) {
    return CHOOSE(job).run(job, error);
}
