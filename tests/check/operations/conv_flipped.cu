__global__ void apply(const float *img, const float *kernel, float *out, int w, int h, int r) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    float s = 0;
    for (int dy = -r; dy <= r; dy++)
        for (int dx = -r; dx <= r; dx++)
            if (y - dy >= 0 && y - dy < h && x - dx >= 0 && x - dx < w)
                s += img[(y - dy) * w + x - dx] * kernel[(dy + r) * (2 * r + 1) + dx + r];
    out[y * w + x] = s;
}
