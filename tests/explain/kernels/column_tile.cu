// Slow: a warp reads down a column of a tile. With CURED, the tile is padded by one.
#ifndef CURED
#define CURED 0
#endif
#define TILE 32

__global__ void multiply(const int *a, const int *b, int *c, int n) {
    __shared__ int a_tile[TILE][TILE];
    __shared__ int b_turned[TILE][TILE + CURED];
    const int x = threadIdx.x, y = threadIdx.y, i = blockIdx.y * TILE + y, j = blockIdx.x * TILE + x;
    int total = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = i < n && start + x < n ? a[i * n + start + x] : 0;
        b_turned[x][y] = j < n && start + y < n ? b[(start + y) * n + j] : 0;
        __syncthreads();
        for (int p = 0; p < TILE; p++) total += a_tile[y][p] * b_turned[x][p];
        __syncthreads();
    }
    if (i < n && j < n) c[i * n + j] = total;
}
