#define RADIUS 1
__constant__ float F[2 * RADIUS + 1][2 * RADIUS + 1];
__global__ void convolve(const float *N, float *P, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    float value = 0;
    for (int a = 0; a < 2 * RADIUS + 1; a++)
        for (int b = 0; b < 2 * RADIUS + 1; b++) {
            int r = row - RADIUS + a, c = col - RADIUS + b;
            if (r >= 0 && r < height && c >= 0 && c < width) value += F[a][b] * N[r * width + c];
        }
    if (row < height && col < width) P[row * width + col] = value;
}
