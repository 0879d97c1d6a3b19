// Slow: it gathers products in an array with a varying index. With CURED, it has none.
#ifndef CURED
#define CURED 0
#endif

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || j >= n) return;
    float total = 0;
#if CURED
    for (int p = 0; p < n; p++) total += a[i * n + p] * b[p * n + j];
#else
    float parts[100] = {};
    for (int p = 0; p < n; p++) parts[p % 100] += a[i * n + p] * b[p * n + j];
    for (int p = 0; p < 100; p++) total += parts[p];
#endif
    c[i * n + j] = total;
}
