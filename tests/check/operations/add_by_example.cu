#include <stdio.h>
#define N 10
__global__ void add(int *a, int *b, int *c) {
    int tid = blockIdx.x;
    if (tid < N) c[tid] = a[tid] + b[tid];
}
int main(void) {
    int a[N], b[N], c[N], *da, *db, *dc;
    cudaMalloc((void **)&da, N * sizeof(int));
    cudaMalloc((void **)&db, N * sizeof(int));
    cudaMalloc((void **)&dc, N * sizeof(int));
    for (int i = 0; i < N; i++) a[i] = -i, b[i] = i * i;
    cudaMemcpy(da, a, N * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(db, b, N * sizeof(int), cudaMemcpyHostToDevice);
    add<<<N, 1>>>(da, db, dc);
    cudaMemcpy(c, dc, N * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++) printf("%d\n", c[i]);
}
