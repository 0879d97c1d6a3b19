#include <stdio.h>
#include <time.h>
#define cudaCheckErrors(msg) do { cudaError_t e = cudaGetLastError(); if (e != cudaSuccess) { \
    fprintf(stderr, "Fatal: %s (%s)\n", msg, cudaGetErrorString(e)); exit(1); } } while (0)

const int DSIZE = 4096;
const int block_size = 16;

__global__ void mmul(const float *A, const float *B, float *C, int ds) {
  int idx = threadIdx.x + blockDim.x * blockIdx.x;
  int idy = threadIdx.y + blockDim.y * blockIdx.y;
  if ((idx < ds) && (idy < ds)) {
    float temp = 0;
    for (int i = 0; i < ds; i++) temp += A[idy * ds + i] * B[i * ds + idx];
    C[idy * ds + idx] = temp;
  }
}

int main() {
  float *h_A = new float[DSIZE * DSIZE], *h_B = new float[DSIZE * DSIZE], *h_C = new float[DSIZE * DSIZE];
  float *d_A, *d_B, *d_C;
  clock_t t0 = clock();
  for (int i = 0; i < DSIZE * DSIZE; i++) { h_A[i] = 1.0f; h_B[i] = 2.0f; h_C[i] = 0; }
  cudaMalloc(&d_A, DSIZE * DSIZE * sizeof(float));
  cudaMalloc(&d_B, DSIZE * DSIZE * sizeof(float));
  cudaMalloc(&d_C, DSIZE * DSIZE * sizeof(float));
  cudaCheckErrors("cudaMalloc");
  cudaMemcpy(d_A, h_A, DSIZE * DSIZE * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(d_B, h_B, DSIZE * DSIZE * sizeof(float), cudaMemcpyHostToDevice);
  dim3 block(block_size, block_size);
  dim3 grid((DSIZE + block.x - 1) / block.x, (DSIZE + block.y - 1) / block.y);
  mmul<<<grid, block>>>(d_A, d_B, d_C, DSIZE);
  cudaCheckErrors("launch");
  cudaMemcpy(h_C, d_C, DSIZE * DSIZE * sizeof(float), cudaMemcpyDeviceToHost);
  printf("Took %f s\n", (double)(clock() - t0) / CLOCKS_PER_SEC);
  for (int i = 0; i < DSIZE * DSIZE; i++) if (h_C[i] != 2.0f * DSIZE) { printf("mismatch at %d\n", i); return -1; }
  return 0;
}
