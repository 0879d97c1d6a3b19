#include <omp.h>

void matmul_omp(int n, const double *A, const double *B, double *C)
{
    int i, j, k;
    double tmp;
#pragma omp parallel for
    for (i = 0; i < n; i++) {
        for (j = 0; j < n; j++) {
            tmp = 0.0;
            for (k = 0; k < n; k++) tmp += A[i * n + k] * B[k * n + j];
            C[i * n + j] = tmp;
        }
    }
}
