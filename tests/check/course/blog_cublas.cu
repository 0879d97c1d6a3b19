#include <cublas_v2.h>

// Row-major C = A * B is column-major C' = B' * A'.
void gpu_blas_mmul(const float *A, const float *B, float *C, const int m, const int k, const int n) {
    const float alf = 1, bet = 0;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &alf, B, n, A, k, &bet, C, n);
    cublasDestroy(handle);
}
