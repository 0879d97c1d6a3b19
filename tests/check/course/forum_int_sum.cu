__global__ void multiplyMatrices(const float *first, const float *second, float *result, int rows, int inner, int cols)
{
    const int r = blockIdx.y * blockDim.y + threadIdx.y;
    const int c = blockIdx.x * blockDim.x + threadIdx.x;
    if (r < rows && c < cols) {
        int sum = 0;
        for (int i = 0; i < inner; i++)
            sum += first[r * inner + i] * second[i * cols + c];
        result[r * cols + c] = sum;
    }
}
