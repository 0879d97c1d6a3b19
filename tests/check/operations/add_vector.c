void plus(const double *a, const double *b, double *c, int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) c[i] = a[i] + b[i];
}
