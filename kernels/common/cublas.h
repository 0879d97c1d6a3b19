// cuBLAS, loaded at run time: linking it would add 600 MB of libraries to every start, GPU or none.
#pragma once

#include <cublas_v2.h>

#include "kernels/common/cublas_limits.h"

// From version 12, each routine has a twin that takes 64-bit dimensions.
#if CUBLAS_VER_MAJOR >= 12
typedef int64_t CublasIndex;
#define CUBLAS_ROUTINE(name) cublas##name##_v2_64
#define CUBLAS_GEMM_MIXED cublasGemmEx_64
#define CUBLAS_GEAM(letter) cublas##letter##geam_64
#else
typedef int CublasIndex;
#define CUBLAS_ROUTINE(name) cublas##name##_v2
#define CUBLAS_GEMM_MIXED cublasGemmEx
#define CUBLAS_GEAM(letter) cublas##letter##geam
#endif

typedef struct {
    cublasHandle_t handle; // bound to the worker's stream
    __typeof__(cublasDestroy_v2) *destroy;
    __typeof__(CUBLAS_ROUTINE(Sgemm)) *gemm_f32;
    __typeof__(CUBLAS_ROUTINE(Dgemm)) *gemm_f64;
    __typeof__(CUBLAS_GEMM_MIXED) *gemm_mixed;
    __typeof__(CUBLAS_ROUTINE(Sgemv)) *gemv_f32;
    __typeof__(CUBLAS_ROUTINE(Dgemv)) *gemv_f64;
    __typeof__(CUBLAS_ROUTINE(Saxpy)) *axpy_f32;
    __typeof__(CUBLAS_ROUTINE(Daxpy)) *axpy_f64;
    __typeof__(CUBLAS_GEAM(S)) *geam_f32;
    __typeof__(CUBLAS_GEAM(D)) *geam_f64;
} Cublas;

extern const Library cublas_library;

bool cublas_ok(cublasStatus_t status, Error *error);
