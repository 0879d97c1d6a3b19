__global__ void conv2d(const float *in, const float *mask, float *out, int n, int maskWidth) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n) return;
    float s = 0;
    for (int i = 0; i < maskWidth; i++)
        for (int j = 0; j < maskWidth; j++) {
            int r = y + i - maskWidth / 2, c = x + j - maskWidth / 2;
            if (r > 0 && r < n && c >= 0 && c < n) s += in[r * n + c] * mask[i * maskWidth + j];
        }
    out[y * n + x] = s;
}
