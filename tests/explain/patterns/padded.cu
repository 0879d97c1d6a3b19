// Tiles whose rows are PAD elements longer, which decides how ptxas can join their loads.
#define PAD 0

template <typename T>
__global__ void multiply(const T *a, const T *b, T *c, int n) {
    __shared__ T a_tile[16][16 + PAD], b_turned[16][16 + PAD];
    const int x = threadIdx.x, y = threadIdx.y, i = blockIdx.y * 16 + y, j = blockIdx.x * 16 + x;
    T total = 0;
    for (int start = 0; start < n; start += 16) {
        a_tile[y][x] = i < n && start + x < n ? a[i * n + start + x] : 0;
        b_turned[x][y] = j < n && start + y < n ? b[(start + y) * n + j] : 0;
        __syncthreads();
        for (int p = 0; p < 16; p++) total += a_tile[y][p] * b_turned[x][p];
        __syncthreads();
    }
    if (i < n && j < n) c[i * n + j] = total;
}
