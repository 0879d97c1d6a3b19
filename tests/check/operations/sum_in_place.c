void sum(float *x, float *total, int n) {
    for (int stride = 1; stride < n; stride *= 2)
        for (int i = 0; i + stride < n; i += 2 * stride) x[i] += x[i + stride];
    *total += x[0];
}
