static void transpose(const float *a, float *t, int n) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) t[j * n + i] = a[i * n + j];
}
void multiply(const float *a, const float *b, float *c, int n) {
    static float t[1 << 20];
    transpose(b, t, n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            c[i * n + j] = 0;
            for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * t[k * n + j];
        }
}
