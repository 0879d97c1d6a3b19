// cuBLAS takes the scalar by a pointer to host memory, and reads it before the call returns.
#include "kernels/common/cublas.h"
#include "core/typed.h"

static bool launch(const Job *job, Error *error) {
    const Cublas *blas = job->library;
    const Number a = (Number)job->scalar;
    const cublasStatus_t status = blas->TYPED(axpy)(blas->handle, (CublasIndex)job->n, &a, job->second, 1, job->out, 1);
    return cublas_ok(status, error);
}

const Code TYPED(axpy_cublas) = {.supports = cublas_supports, .launch = launch};
