#define TILE_WIDTH 16
#define COARSE_FACTOR 4

__global__ void coarsened(float* M, float* N, float* P, int width) {
    __shared__ float Mds[TILE_WIDTH][TILE_WIDTH];
    __shared__ float Nds[TILE_WIDTH][TILE_WIDTH];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE_WIDTH + ty;
    int colStart = blockIdx.x * TILE_WIDTH * COARSE_FACTOR + tx;
    float Pvalue[COARSE_FACTOR] = {0};
    for (int base = 0; base < width; base += TILE_WIDTH) {
        Mds[ty][tx] = row < width && base + tx < width ? M[row * width + base + tx] : 0;
        for (int c = 0; c < COARSE_FACTOR; ++c) {
            int col = colStart + c * TILE_WIDTH;
            Nds[ty][tx] = col < width && base + ty < width ? N[(base + ty) * width + col] : 0;
            __syncthreads();
            for (int k = 0; k < TILE_WIDTH; ++k) Pvalue[c] += Mds[ty][k] * Nds[k][tx];
            __syncthreads();
        }
    }
    for (int c = 0; c < COARSE_FACTOR; ++c)
        if (row < width && colStart + c * TILE_WIDTH < width) P[row * width + colStart + c * TILE_WIDTH] = Pvalue[c];
}
