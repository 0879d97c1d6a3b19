// Only the arrays go in `use_device`. cuBLAS reads the scalar from the host, before the call returns.
#include "core/typed.h"
#include "kernels/common/cublas.h"
#include "kernels/openacc/region.h"

static bool launch(const Job *job, Error *error) {
    const Cublas *blas = job->library;
    const Number a = (Number)job->scalar, *x = job->second;
    Number *y = job->out;
    cublasStatus_t status;
#pragma acc host_data use_device(x, y)
    status = blas->TYPED(axpy)(blas->handle, (CublasIndex)job->n, &a, x, 1, y, 1);
    return cublas_ok(status, error);
}

const Code TYPED(axpy_acc_cublas) = {.supports = cublas_supports, .launch = launch, .region = &openacc_region};
