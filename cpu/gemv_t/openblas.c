// m and n describe A as it is stored, before it is transposed.
#include "cpu/openblas.h"
#include "core/typed.h"

static bool launch(const Job *job, Error *error) {
    (void)error;
    const OpenBlas *blas = job->library;
    const int m = (int)job->m, n = (int)job->n;
    blas->TYPED(gemv)(ROW_MAJOR, TRANSPOSED, m, n, 1, job->first, n, job->second, 1, 0, job->out, 1);
    return true;
}

const Code TYPED(gemv_t_openblas) = {.supports = openblas_supports, .prepare = openblas_prepare, .launch = launch};
