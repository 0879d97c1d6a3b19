// Slow: a thread of each row prints. With CURED, none does.
#include <cstdio>
#ifndef CURED
#define CURED 0
#endif

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || j >= n) return;
    float total = 0;
    for (int p = 0; p < n; p++) total += a[i * n + p] * b[p * n + j];
    c[i * n + j] = total;
    if (!CURED && j % 16 == 0) printf("%d %d %f\n", i, j, total);
}
