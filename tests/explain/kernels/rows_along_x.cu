// Slow: x runs down the rows. With CURED, x and y are exchanged.
#ifndef CURED
#define CURED 0
#endif

__global__ void multiply(const double *a, const double *b, double *c, int m, int n, int k) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const int i = CURED ? y : x, j = CURED ? x : y;
    if (i < m && j < n) {
        double total = 0;
        for (int p = 0; p < k; p++) total += a[i * k + p] * b[p * n + j];
        c[i * n + j] = total;
    }
}
