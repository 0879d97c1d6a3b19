#include <stdio.h>
#include <cuda_runtime.h>

template <int BLOCK_SIZE> __global__ void MatrixMulCUDA(float *C, float *A, float *B, int wA, int wB) {
  int tx = threadIdx.x, ty = threadIdx.y;
  int firstA = wA * BLOCK_SIZE * blockIdx.y, firstB = BLOCK_SIZE * blockIdx.x;
  float Csub = 0;
  for (int a = firstA, b = firstB; a < firstA + wA; a += BLOCK_SIZE, b += BLOCK_SIZE * wB) {
    __shared__ float As[BLOCK_SIZE][BLOCK_SIZE], Bs[BLOCK_SIZE][BLOCK_SIZE];
    As[ty][tx] = A[a + wA * ty + tx];
    Bs[ty][tx] = B[b + wB * ty + tx];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < BLOCK_SIZE; ++k) Csub += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  C[wB * BLOCK_SIZE * blockIdx.y + firstB + wB * ty + tx] = Csub;
}

int main() {
  const int side = 64;
  size_t bytes = side * side * sizeof(float);
  float *h = (float *)calloc(1, bytes), *d_A, *d_B, *d_C;
  cudaMalloc(&d_A, bytes); cudaMalloc(&d_B, bytes); cudaMalloc(&d_C, bytes);
  cudaMemcpy(d_A, h, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_B, h, bytes, cudaMemcpyHostToDevice);
  dim3 threads(16, 16), grid(side / threads.x, side / threads.y);
  MatrixMulCUDA<16><<<grid, threads>>>(d_C, d_A, d_B, side, side);
  cudaMemcpy(h, d_C, bytes, cudaMemcpyDeviceToHost);
  printf("%f\n", h[0]);
}
