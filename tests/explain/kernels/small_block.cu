// Slow: its blocks have 8 threads. With CURED, they have 256.
#ifndef CURED
#define CURED 0
#endif

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || j >= n) return;
    float total = 0;
    for (int p = 0; p < n; p++) total += a[i * n + p] * b[p * n + j];
    c[i * n + j] = total;
}

void launch(const float *a, const float *b, float *c, int n) {
    const dim3 block(CURED ? 32 : 8, CURED ? 8 : 1);
    multiply<<<dim3((n + block.x - 1) / block.x, (n + block.y - 1) / block.y), block>>>(a, b, c, n);
}
