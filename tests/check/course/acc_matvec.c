#include <stddef.h>

void matvec(size_t rows, size_t cols, const float *restrict A, const float *restrict x, float *restrict y)
{
#pragma acc parallel loop copyin(A[0:rows*cols], x[0:cols]) copyout(y[0:rows])
    for (size_t i = 0; i < rows; i++) {
        float sum = 0;
#pragma acc loop reduction(+:sum)
        for (size_t j = 0; j < cols; j++)
            sum += A[i * cols + j] * x[j];
        y[i] = sum;
    }
}
