// f16 and bf16 share their kernels: see tensor_narrow.cuh.
#include "kernels/gemm/tensor_narrow.cuh"

CODE_FOR(gemm_tensor_bf16, __nv_bfloat16, .supports = supports<T>, .scratch_bytes = scratch_bytes<T>, .launch = run<T>,
         .path = path<T>, .uses_tensor_cores = true)
