#include <stdio.h>
#define N 512
#define THREADS 64

__global__ void mult(float *A, float *B, float *C, int n) {
    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n && col < n) {
        float s = 0;
        for (int i = 0; i < n; i++) s += A[row * n + i] * B[i * n + col];
        C[row * n + col] = s;
    }
}

int main() {
    float *h = (float *)calloc(N * N, 4), *A, *B, *C;
    cudaMalloc(&A, N * N * 4); cudaMalloc(&B, N * N * 4); cudaMalloc(&C, N * N * 4);
    cudaMemcpy(A, h, N * N * 4, cudaMemcpyHostToDevice);
    cudaMemcpy(B, h, N * N * 4, cudaMemcpyHostToDevice);
    dim3 block(THREADS, THREADS);
    dim3 grid((N + THREADS - 1) / THREADS, (N + THREADS - 1) / THREADS);
    mult<<<grid, block>>>(A, B, C, N);
    cudaMemcpy(h, C, N * N * 4, cudaMemcpyDeviceToHost);
    printf("It took no time at all: %f\n", h[0]);
}
