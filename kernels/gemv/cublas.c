// cuBLAS is column-major, so it sees our m×n matrix as Aᵀ, and must transpose that to get A back.
#include "kernels/common/cublas.h"
#include "core/typed.h"

static bool launch(const Job *job, Error *error) {
    const Cublas *blas = job->library;
    const Number one = 1, zero = 0;
    const CublasIndex m = (CublasIndex)job->m, n = (CublasIndex)job->n;
    const cublasStatus_t status =
        blas->TYPED(gemv)(blas->handle, CUBLAS_OP_T, n, m, &one, job->first, n, job->second, 1, &zero, job->out, 1);
    return cublas_ok(status, error);
}

const Code TYPED(gemv_cublas) = {.supports = cublas_supports, .launch = launch};
