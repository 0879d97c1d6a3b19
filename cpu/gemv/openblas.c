// With beta = 0, BLAS overwrites y without reading it.
#include "cpu/openblas.h"
#include "core/typed.h"

static bool launch(const Job *job, Error *error) {
    (void)error;
    const OpenBlas *blas = job->library;
    const int m = (int)job->m, n = (int)job->n;
    blas->TYPED(gemv)(ROW_MAJOR, AS_IS, m, n, 1, job->first, n, job->second, 1, 0, job->out, 1);
    return true;
}

const Code TYPED(gemv_openblas) = {.supports = openblas_supports, .prepare = openblas_prepare, .launch = launch};
