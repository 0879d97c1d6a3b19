// cuBLAS is column-major, so it sees our m×n matrix as the n×m matrix Aᵀ. The plain product needs CUBLAS_OP_T.
#include "core/typed.h"
#include "kernels/common/cublas.h"
#include "kernels/openacc/region.h"

static bool launch(const Job *job, Error *error) {
    const Cublas *blas = job->library;
    const Number one = 1, zero = 0, *a = job->first, *x = job->second;
    Number *y = job->out;
    const CublasIndex m = (CublasIndex)job->m, n = (CublasIndex)job->n;
    cublasStatus_t status;
#pragma acc host_data use_device(a, x, y)
    status = blas->TYPED(gemv)(blas->handle, CUBLAS_OP_T, n, m, &one, a, n, x, 1, &zero, y, 1);
    return cublas_ok(status, error);
}

const Code TYPED(gemv_acc_cublas) = {.supports = cublas_supports, .launch = launch, .region = &openacc_region};
