// geam computes C = α·op(A) + β·op(B). With β = 0 it does not read B, for which the output stands in.
#include "kernels/common/cublas.h"
#include "core/typed.h"

static bool launch(const Job *job, Error *error) {
    const Cublas *blas = job->library;
    const CublasIndex m = (CublasIndex)job->m, n = (CublasIndex)job->n;
    const Number one = 1, zero = 0;
    const cublasStatus_t status = blas->TYPED(geam)(blas->handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, &one, job->first, n,
                                                    &zero, job->out, m, job->out, m);
    return cublas_ok(status, error);
}

const Code TYPED(transpose_cublas) = {.supports = cublas_supports, .launch = launch};
