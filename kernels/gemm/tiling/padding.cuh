// Wide loads and the TMA need each row to start on a 16-byte boundary. An operand whose rows do not can be copied
// into padded rows first. That is one pass over it, where the product may make dozens.
#pragma once

#include "kernels/common/arena.cuh"
#include "kernels/common/dependent_launch.cuh"
#include "kernels/common/unaligned.cuh"
#include "kernels/gemm/tiling/architectures.cuh"

constexpr unsigned PADDING_THREADS = 256;

// How far apart the rows are that the product reads. Long ones are padded to whole cache lines, so that a tile touches
// as few as it can.
template <typename T>
size_t padded_stride(size_t columns) {
    constexpr size_t LINE = 128 / sizeof(T);
    return columns % WIDEST<T> == 0 ? columns : round_up(columns, columns > 4 * LINE ? LINE : WIDEST<T>);
}

template <typename T>
bool is_aligned(const Job *job) {
    return job->n % WIDEST<T> == 0 && job->k % WIDEST<T> == 0;
}

// What a copy of so many elements adds to a product's time: a kernel, and a read and a write of each, some of which the
// L2 cache takes. The two shares are fitted on an H100.
template <typename T>
double padding_clocks(const Job *job, size_t elements) {
    constexpr double LAUNCHES = 1.13, THROUGH_MEMORY = 0.85;
    if (elements == 0) return 0;
    return LAUNCHES * architecture_of(job->card.capability).reduction_launch +
           THROUGH_MEMORY * memory_clocks(job, 2 * elements * sizeof(T));
}

// Likewise, for each operand that is not aligned.
template <typename T>
double padding_clocks(const Job *job) {
    return padding_clocks<T>(job,
                             (job->k % WIDEST<T> ? job->m * job->k : 0) + (job->n % WIDEST<T> ? job->k * job->n : 0));
}

// An operand and its copy, which has no rows if none is needed or wanted.
template <typename T>
struct Padded {
    Matrix<const T> original;
    Matrix<T> copy = {};

    Padded(Matrix<const T> matrix, Arena &arena, bool is_wanted = true) : original(matrix) {
        if (const size_t stride = padded_stride<T>(matrix.columns); is_wanted && stride != matrix.columns)
            copy = arena.take<T>(matrix.rows, stride);
    }

    __host__ __device__ size_t packs() const { return copy.rows * copy.columns / WIDEST<T>; }

    // What the product is to read. A copy has zeros after each row.
    Matrix<const T> aligned() const {
        return copy.rows ? Matrix<const T>{copy.data, copy.rows, copy.columns} : original;
    }
};

// A thread writes one pack: the first threads in A, and the rest in B.
template <typename T>
static __global__ void pad_rows(Padded<T> a, Padded<T> b, Origin origin) {
    launch_dependents();
    const size_t index = flat_index(origin);
    const bool in_a = index < a.packs();
    const Padded<T> operand = in_a ? a : b;
    const size_t number = in_a ? index : index - a.packs();
    if (number >= operand.packs()) return;
    const size_t packs_in_row = operand.copy.columns / WIDEST<T>;
    const size_t row = number / packs_in_row, column = number % packs_in_row * WIDEST<T>;
    Pack<T, WIDEST<T>> pack;
    if (column + 2 * WIDEST<T> <= operand.original.columns)
        pack = load_unaligned(&operand.original(row, column));
    else
        for (int i = 0; i < WIDEST<T>; i++) pack.at[i] = operand.original.or_zero(row, column + i);
    store(&operand.copy(row, column), pack);
}

template <typename T>
struct PaddedOperands {
    Padded<T> a, b;

    bool needs_copy() const { return a.packs() + b.packs() > 0; }

    bool copy(const Job *job, Error *error) const {
        const Job quiet = unrecorded(job);
        const Grid grid = {divide_up(a.packs() + b.packs(), PADDING_THREADS), 1, PADDING_THREADS};
        return !needs_copy() || launch_pieces(&quiet, error, pad_rows<T>, grid, a, b);
    }
};
