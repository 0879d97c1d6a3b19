#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

void multiply(double **a, double **b, double **c, int n)
{
    int i, j, k;
#pragma omp parallel for private(j, k) schedule(static)
    for (i = 0; i < n; i++)
        for (j = 0; j < n; j++) {
            c[i][j] = 0;
            for (k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
        }
}

int main(int argc, char **argv)
{
    printf("%d threads\n", omp_get_max_threads());
    return 0;
}
