#include <stdlib.h>

void mat_mult(int n, int m, int p, float a[n][m], float b[m][p], float c[n][p])
{
    float (*bt)[m] = malloc(sizeof(float[p][m]));
    for (int i = 0; i < m; i++)
        for (int j = 0; j < p; j++) bt[j][i] = b[i][j];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < p; j++) {
            float s = 0;
            for (int k = 0; k < m; k++) s += a[i][k] * bt[j][k];
            c[i][j] = s;
        }
    free(bt);
}
