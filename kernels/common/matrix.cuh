#pragma once

#include "kernels/common/launch.cuh"

// A row-major matrix in global memory, or a part of one.
template <typename T>
struct Matrix {
    T *data;
    size_t rows, columns, stride = columns;

    __device__ T &operator()(size_t row, size_t column) const { return data[row * stride + column]; }
    __device__ bool has(size_t row, size_t column) const { return row < rows && column < columns; }
    __device__ T or_zero(size_t row, size_t column) const { return has(row, column) ? (*this)(row, column) : T{}; }
};

// The matrices of a gemm.
template <typename T>
struct Matrices {
    Matrix<const T> a, b;
    Matrix<T> c;
};

template <typename T>
Matrices<T> matrices(const Job *job) {
    const Operands<T> data = operands<T>(job);
    return {{data.first, job->m, job->k}, {data.second, job->k, job->n}, {data.out, job->m, job->n}};
}
