void plus(int n, const float *a, const float *b, float *c) {
    for (int i = 0; i < n * n; i++) c[i] = a[i] + b[i];
}
