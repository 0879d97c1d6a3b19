#include <stdio.h>
#define N 32

__global__ void umnozhenie(int *A, int *B, int *C)
{
    int x = threadIdx.x + blockIdx.x * blockDim.x;
    int y = threadIdx.y + blockIdx.y * blockDim.y;
    int s = 0;
    for (int k = 0; k < N; k++) s += A[y * N + k] * B[k * N + x];
    C[y * N + x] = s;
}

int main()
{
    int A[N][N], B[N][N], C[N][N], *dA, *dB, *dC;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) A[i][j] = i + j, B[i][j] = i - j;
    cudaMalloc((void **)&dA, sizeof(A));
    cudaMalloc((void **)&dB, sizeof(B));
    cudaMalloc((void **)&dC, sizeof(C));
    cudaMemcpy(dA, A, sizeof(A), cudaMemcpyHostToDevice);
    cudaMemcpy(dB, B, sizeof(B), cudaMemcpyHostToDevice);
    umnozhenie<<<dim3(2, 2), dim3(16, 16)>>>(dA, dB, dC);
    cudaMemcpy(dC, C, sizeof(C), cudaMemcpyDeviceToHost);
    printf("%d\n", C[1][1]);
}
