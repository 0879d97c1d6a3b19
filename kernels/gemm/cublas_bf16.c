// bf16 has the range of f32 and 8 of its bits. Its sums are kept in f32, like those of f16.
#include "kernels/common/capability.h"
#include "kernels/common/cublas_limits.h"
#include "kernels/common/mixed_product.h"

static bool supports(const Job *job, Error *error) {
    return require_tensor_cores(job, TYPE_BF16, TENSOR_BF16_FROM, error) && cublas_supports(job, error);
}

static bool launch(const Job *job, Error *error) { return mixed_gemm(job, MIXED_BF16, error); }

const Code gemm_cublas_bf16 = {.supports = supports, .launch = launch, .uses_tensor_cores = true};
