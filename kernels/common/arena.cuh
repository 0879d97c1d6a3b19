#pragma once

#include "kernels/common/matrix.cuh"

// Hands out a job's scratch memory. Before there is any, it only counts the bytes.
struct Arena {
    void *memory;
    size_t used = 0;

    template <typename T>
    Matrix<T> take(size_t rows, size_t columns) {
        T *const data = memory ? reinterpret_cast<T *>(static_cast<char *>(memory) + used) : nullptr;
        used += round_up(rows * columns * sizeof(T), 256);
        return {data, rows, columns};
    }
};
