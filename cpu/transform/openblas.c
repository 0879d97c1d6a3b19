// The points are the rows of an n×4 matrix P, and the moved points are the rows of P·Mᵀ.
#include "cpu/openblas.h"
#include "core/typed.h"

static bool launch(const Job *job, Error *error) {
    (void)error;
    const OpenBlas *blas = job->library;
    blas->TYPED(gemm)(ROW_MAJOR, AS_IS, TRANSPOSED, (int)job->n, 4, 4, 1, job->second, 4, job->first, 4, 0, job->out,
                      4);
    return true;
}

const Code TYPED(transform_openblas) = {.supports = openblas_supports, .prepare = openblas_prepare, .launch = launch};
