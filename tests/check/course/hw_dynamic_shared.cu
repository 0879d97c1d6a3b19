#include <cuda.h>

template <typename T>
__global__ void matmul_kernel(const T *A, const T *B, T *C, unsigned int n) {
    extern __shared__ unsigned char raw[];
    const unsigned dim = blockDim.x;
    T *As = reinterpret_cast<T *>(raw), *Bs = As + dim * dim;
    const unsigned tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * dim + ty, col = blockIdx.x * dim + tx;
    T acc = 0;
    for (unsigned base = 0; base < n; base += dim) {
        As[ty * dim + tx] = (row < n && base + tx < n) ? A[row * n + base + tx] : T(0);
        Bs[ty * dim + tx] = (col < n && base + ty < n) ? B[(base + ty) * n + col] : T(0);
        __syncthreads();
        for (unsigned k = 0; k < dim; ++k) acc += As[ty * dim + k] * Bs[k * dim + tx];
        __syncthreads();
    }
    if (row < n && col < n) C[row * n + col] = acc;
}

__host__ void matmul_2(const float *A, const float *B, float *C, unsigned int n, unsigned int block_dim) {
    const unsigned blocks = (n + block_dim - 1) / block_dim;
    matmul_kernel<float><<<dim3(blocks, blocks), dim3(block_dim, block_dim), 2 * block_dim * block_dim * sizeof(float)>>>(A, B, C, n);
    cudaDeviceSynchronize();
}
