// Inside `host_data`, the named pointers hold the GPU's addresses for their arrays. Outside it they hold the host's,
// which cuBLAS takes without complaint and then faults on.
//
// cuBLAS is column-major, and a row-major matrix read as column-major is its transpose. So ask for Cᵀ = Bᵀ·Aᵀ.
#include "core/typed.h"
#include "kernels/common/cublas.h"
#include "kernels/openacc/region.h"

static bool launch(const Job *job, Error *error) {
    const Cublas *blas = job->library;
    const Number one = 1, zero = 0, *a = job->first, *b = job->second;
    Number *c = job->out;
    const CublasIndex m = (CublasIndex)job->m, n = (CublasIndex)job->n, k = (CublasIndex)job->k;
    cublasStatus_t status;
#pragma acc host_data use_device(a, b, c)
    status = blas->TYPED(gemm)(blas->handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n);
    return cublas_ok(status, error);
}

const Code TYPED(gemm_acc_cublas) = {.supports = cublas_supports,
                                     .launch = launch,
                                     .uses_tensor_cores = sizeof(Number) == sizeof(double),
                                     .region = &openacc_region};
