// cuBLAS is column-major, and a row-major matrix read as column-major is its transpose. So ask for Cᵀ = Bᵀ·Aᵀ:
// swap the operands, and transpose nothing.
#include "kernels/common/cublas.h"
#include "core/typed.h"

static bool launch(const Job *job, Error *error) {
    const Cublas *blas = job->library;
    const Number one = 1, zero = 0;
    const CublasIndex m = (CublasIndex)job->m, n = (CublasIndex)job->n, k = (CublasIndex)job->k;
    const cublasStatus_t status = blas->TYPED(gemm)(blas->handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, job->second,
                                                    n, job->first, k, &zero, job->out, n);
    return cublas_ok(status, error);
}

// From compute capability 8.0 the tensor cores do f64 at full precision, and cuBLAS uses them unasked.
const Code TYPED(gemm_cublas) = {
    .supports = cublas_supports, .launch = launch, .uses_tensor_cores = sizeof(Number) == sizeof(double)};
