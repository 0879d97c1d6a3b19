// Loads and stores of WIDTH floats at a time, in global and shared memory. The size must be a multiple of 64.
#define WIDTH 4

struct alignas(4 * WIDTH) Vector {
    float at[WIDTH];
};

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    __shared__ float a_tile[16][16];
    __shared__ Vector b_tile[16][16];
    const int x = threadIdx.x, y = threadIdx.y, i = blockIdx.y * 16 + y, j = (blockIdx.x * 16 + x) * WIDTH;
    if (j >= n) return;
    Vector total = {};
    for (int start = 0; start < n; start += 16) {
        a_tile[y][x] = a[i * n + start + x];
        b_tile[y][x] = *reinterpret_cast<const Vector *>(&b[(start + y) * n + j]);
        __syncthreads();
        for (int p = 0; p < 16; p++) {
            const Vector row = b_tile[p][x];
            for (int q = 0; q < WIDTH; q++) total.at[q] += a_tile[y][p] * row.at[q];
        }
        __syncthreads();
    }
    *reinterpret_cast<Vector *>(&c[i * n + j]) = total;
}
