#include "kernels/common/mixed_product.h"

#include "kernels/common/cublas.h"

static const struct {
    cudaDataType in, out;
    cublasComputeType_t sums;
} formats[] = {
    [MIXED_F16] = {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F},
    [MIXED_BF16] = {CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F},
    [MIXED_TF32] = {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
    [MIXED_F16_TO_F32] = {CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    [MIXED_I8_TO_I32] = {CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I},
};

// As in gemm/cublas.c, the operands are swapped because cuBLAS is column-major.
bool mixed_multiply(const Job *job, MixedProduct product, Error *error) {
    const Cublas *blas = job->library;
    const bool whole = product.mixture == MIXED_I8_TO_I32;
    const float real_factors[] = {1, product.keep};
    const int32_t whole_factors[] = {1, 0};
    const void *alpha = whole ? (const void *)&whole_factors[0] : &real_factors[0];
    const void *beta = whole ? (const void *)&whole_factors[1] : &real_factors[1];
    const cudaDataType in = formats[product.mixture].in, out = formats[product.mixture].out;
    const cublasStatus_t status =
        blas->gemm_mixed(blas->handle, whole ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, (CublasIndex)product.n,
                         (CublasIndex)product.m, (CublasIndex)product.k, alpha, product.b, in,
                         (CublasIndex)product.b_stride, product.a, in, (CublasIndex)product.a_stride, beta, product.c,
                         out, (CublasIndex)product.c_stride, formats[product.mixture].sums, CUBLAS_GEMM_DEFAULT);
    return cublas_ok(status, error);
}

bool mixed_gemm(const Job *job, Mixture mixture, Error *error) {
    const size_t m = job->m, n = job->n, k = job->k;
    return mixed_multiply(job, (MixedProduct){mixture, m, n, k, job->first, k, job->second, n, job->out, n}, error);
}
