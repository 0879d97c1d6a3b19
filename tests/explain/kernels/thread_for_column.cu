// Slow: a thread computes a whole column. With CURED, it computes one element.
#ifndef CURED
#define CURED 0
#endif

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    const int j = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = blockIdx.y; i < n && j < n; i += gridDim.y) {
        float total = 0;
        for (int p = 0; p < n; p++) total += a[i * n + p] * b[p * n + j];
        c[i * n + j] = total;
    }
}

void launch(const float *a, const float *b, float *c, int n) {
    multiply<<<dim3((n + 255) / 256, CURED ? n : 1), 256>>>(a, b, c, n);
}
