// OpenBLAS takes row-major matrices as they are.
#include "cpu/openblas.h"
#include "core/typed.h"

static bool launch(const Job *job, Error *error) {
    (void)error;
    const OpenBlas *blas = job->library;
    const int m = (int)job->m, n = (int)job->n, k = (int)job->k;
    blas->TYPED(gemm)(ROW_MAJOR, AS_IS, AS_IS, m, n, k, 1, job->first, k, job->second, n, 0, job->out, n);
    return true;
}

const Code TYPED(gemm_openblas) = {.supports = openblas_supports, .prepare = openblas_prepare, .launch = launch};
