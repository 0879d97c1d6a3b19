// Tiles in dynamic shared memory, whose alignment ptxas cannot know.
__global__ void multiply(const float *a, const float *b, float *c, int n) {
    extern __shared__ float tiles[];
    const int side = blockDim.x, x = threadIdx.x, y = threadIdx.y, i = blockIdx.y * side + y, j = blockIdx.x * side + x;
    float *a_tile = tiles, *b_tile = tiles + side * side, total = 0;
    for (int start = 0; start < n; start += side) {
        a_tile[y * side + x] = i < n && start + x < n ? a[i * n + start + x] : 0;
        b_tile[y * side + x] = j < n && start + y < n ? b[(start + y) * n + j] : 0;
        __syncthreads();
        for (int p = 0; p < side; p++) total += a_tile[y * side + p] * b_tile[p * side + x];
        __syncthreads();
    }
    if (i < n && j < n) c[i * n + j] = total;
}
