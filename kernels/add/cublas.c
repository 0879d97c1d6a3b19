// geam computes C = α·A + β·B. cuBLAS is column-major, so it sees each of our matrices as n×m.
#include "kernels/common/cublas.h"
#include "core/counts.h"
#include "core/typed.h"

// geam works in square tiles, and is many times slower on a matrix thinner than they are. Such a one is given to it
// folded into rows of FOLD elements, which changes no sum.
enum { THIN = 64, FOLD = 1024 };

static bool add_rows(const Job *job, size_t start, size_t rows, size_t columns, Error *error) {
    const Cublas *blas = job->library;
    const CublasIndex m = (CublasIndex)rows, n = (CublasIndex)columns;
    const Number one = 1, *a = job->first, *b = job->second;
    Number *c = job->out;
    return m == 0 || n == 0 ||
           cublas_ok(blas->TYPED(geam)(blas->handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, &one, a + start, n, &one,
                                       b + start, n, c + start, n),
                     error);
}

static bool launch(const Job *job, Error *error) {
    const size_t count = job->m * job->n, columns = smaller(job->m, job->n) < THIN ? FOLD : job->n;
    const size_t rest = count % columns;
    return add_rows(job, 0, count / columns, columns, error) && add_rows(job, count - rest, 1, rest, error);
}

const Code TYPED(add_cublas) = {.supports = cublas_supports, .launch = launch};
