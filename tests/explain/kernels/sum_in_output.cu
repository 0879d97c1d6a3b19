// Slow: the sum is kept in the output. With CURED, it is kept in a local variable.
#ifndef CURED
#define CURED 0
#endif

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || j >= n) return;
#if CURED
    float total = 0;
    for (int p = 0; p < n; p++) total += a[i * n + p] * b[p * n + j];
    c[i * n + j] = total;
#else
    c[i * n + j] = 0;
    for (int p = 0; p < n; p++) c[i * n + j] += a[i * n + p] * b[p * n + j];
#endif
}
