// Slow: a literal makes the arithmetic double. With CURED, it is float.
#ifndef CURED
#define CURED 0
#endif

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || j >= n) return;
    float total = 0;
#if CURED
    for (int p = 0; p < n; p++) total += 0.5f * a[i * n + p] * b[p * n + j];
#else
    for (int p = 0; p < n; p++) total += 0.5 * a[i * n + p] * b[p * n + j];
#endif
    c[i * n + j] = 2 * total;
}
