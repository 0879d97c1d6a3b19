// Slow: only every fourth thread works. With CURED, all do.
#ifndef CURED
#define CURED 0
#endif

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    const int i = blockIdx.y * blockDim.y + threadIdx.y, x = blockIdx.x * blockDim.x + threadIdx.x;
    const int share = CURED ? 1 : 4;
    for (int j = x; x % share == 0 && i < n && j < min(n, x + share); j++) {
        float total = 0;
        for (int p = 0; p < n; p++) total += a[i * n + p] * b[p * n + j];
        c[i * n + j] = total;
    }
}
