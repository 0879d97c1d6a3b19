// cuBLAS, allowed to round f32 operands to TF32: the same range, but 11 bits of the 24, which the tensor cores take.
#include "core/typed.h"
#include "kernels/common/capability.h"
#include "kernels/common/cublas_limits.h"
#include "kernels/common/mixed_product.h"

static bool supports(const Job *job, Error *error) {
    return require_tensor_cores(job, TYPE_F32, TENSOR_TF32_FROM, error) && cublas_supports(job, error);
}

static bool launch(const Job *job, Error *error) { return mixed_gemm(job, MIXED_TF32, error); }

const Code TYPED(gemm_cublas_tf32) = {
    .supports = supports, .launch = launch, .uses_tensor_cores = true, .precision = 11};
