// cuBLAS is column-major, so it sees the points as the columns of a 4×n matrix, and our matrix as its transpose.
#include "kernels/common/cublas.h"
#include "core/typed.h"

static bool launch(const Job *job, Error *error) {
    const Cublas *blas = job->library;
    const Number one = 1, zero = 0;
    const cublasStatus_t status = blas->TYPED(gemm)(blas->handle, CUBLAS_OP_T, CUBLAS_OP_N, 4, (CublasIndex)job->n, 4,
                                                    &one, job->first, 4, job->second, 4, &zero, job->out, 4);
    return cublas_ok(status, error);
}

const Code TYPED(transform_cublas) = {.supports = cublas_supports, .launch = launch};
