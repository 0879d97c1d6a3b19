#include <cstddef>

__global__ void matmul_kernel(const float* A, const float* B, float* C, size_t n) {
    size_t at = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (at >= n * n) return;
    float sum = 0;
    for (size_t k = 0; k < n; k++) sum += A[at / n * n + k] * B[k * n + at % n];
    C[at] = sum;
}

void matmul(const float* A, const float* B, float* C, size_t n, unsigned int threads_per_block) {
    matmul_kernel<<<(n * n + threads_per_block - 1) / threads_per_block, threads_per_block>>>(A, B, C, n);
    cudaDeviceSynchronize();
}
