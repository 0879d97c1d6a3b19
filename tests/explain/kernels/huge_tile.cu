// Slow: it declares far more shared memory than it uses. With CURED, it does not.
#ifndef CURED
#define CURED 0
#endif

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    __shared__ float a_tile[CURED ? 8 : 1400][8], b_tile[8][8];
    const int x = threadIdx.x, y = threadIdx.y, i = blockIdx.y * 8 + y, j = blockIdx.x * 8 + x;
    float total = 0;
    for (int start = 0; start < n; start += 8) {
        a_tile[y][x] = i < n && start + x < n ? a[i * n + start + x] : 0;
        b_tile[y][x] = j < n && start + y < n ? b[(start + y) * n + j] : 0;
        __syncthreads();
        for (int p = 0; p < 8; p++) total += a_tile[y][p] * b_tile[p][x];
        __syncthreads();
    }
    if (i < n && j < n) c[i * n + j] = total;
}
