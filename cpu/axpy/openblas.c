// The BLAS routine that the operation is named after.
#include "cpu/openblas.h"
#include "core/typed.h"

static bool launch(const Job *job, Error *error) {
    (void)error;
    const OpenBlas *blas = job->library;
    blas->TYPED(axpy)((int)job->n, (Number)job->scalar, job->second, 1, job->out, 1);
    return true;
}

const Code TYPED(axpy_openblas) = {.supports = openblas_supports, .prepare = openblas_prepare, .launch = launch};
