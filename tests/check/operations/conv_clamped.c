static int clamp(int v, int n) { return v < 0 ? 0 : v >= n ? n - 1 : v; }
void blur(const float *src, const float *mask, float *dst, int height, int width) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float s = 0;
            for (int i = 0; i < 3; i++)
                for (int j = 0; j < 3; j++) s += src[clamp(y + i - 1, height) * width + clamp(x + j - 1, width)] * mask[i * 3 + j];
            dst[y * width + x] = s;
        }
}
