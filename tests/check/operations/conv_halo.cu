#define MASK_WIDTH 5
#define O_TILE 12
#define BLOCK (O_TILE + MASK_WIDTH - 1)
__global__ void convolution(const float *in, float *out, int height, int width, const float *__restrict__ M) {
    __shared__ float tile[BLOCK][BLOCK];
    int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * O_TILE + ty, col = blockIdx.x * O_TILE + tx;
    int r = row - MASK_WIDTH / 2, c = col - MASK_WIDTH / 2;
    tile[ty][tx] = r >= 0 && r < height && c >= 0 && c < width ? in[r * width + c] : 0;
    __syncthreads();
    if (ty >= O_TILE || tx >= O_TILE || row >= height || col >= width) return;
    float value = 0;
    for (int i = 0; i < MASK_WIDTH; i++)
        for (int j = 0; j < MASK_WIDTH; j++) value += M[i * MASK_WIDTH + j] * tile[i + ty][j + tx];
    out[row * width + col] = value;
}
