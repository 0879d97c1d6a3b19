__global__ void matrixAdd(float *out, const float *x, const float *y, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < height && col < width) out[row * width + col] = x[row * width + col] + y[row * width + col];
}
