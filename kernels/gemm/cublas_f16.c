// cublasHgemm would sum in f16 too. This call sums in f32, as the type requires.
#include "kernels/common/cublas_limits.h"
#include "kernels/common/mixed_product.h"

static bool launch(const Job *job, Error *error) { return mixed_gemm(job, MIXED_F16, error); }

const Code gemm_cublas_f16 = {.supports = cublas_supports, .launch = launch, .uses_tensor_cores = true};
