// The part of cuBLAS's interface that the simulator has. It also serves users' files where the toolkit has no cuBLAS.
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#include <cuda_runtime_api.h>
#include <library_types.h>

#ifdef __cplusplus
#include <cuda_fp16.h>
extern "C" {
#else
typedef struct Half __half; // NOLINT(bugprone-reserved-identifier)
#endif

typedef struct cublasContext *cublasHandle_t;

typedef enum {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_NOT_INITIALIZED = 1,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_ARCH_MISMATCH = 8,
    CUBLAS_STATUS_MAPPING_ERROR = 11,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_INTERNAL_ERROR = 14,
    CUBLAS_STATUS_NOT_SUPPORTED = 15,
    CUBLAS_STATUS_LICENSE_ERROR = 16,
} cublasStatus_t;

typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum {
    CUBLAS_DEFAULT_MATH,
    CUBLAS_TENSOR_OP_MATH,
    CUBLAS_PEDANTIC_MATH,
    CUBLAS_TF32_TENSOR_OP_MATH
} cublasMath_t;
typedef enum { CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99 } cublasGemmAlgo_t;

typedef enum {
    CUBLAS_COMPUTE_16F = 64,
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_32F_PEDANTIC = 69,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_32F_FAST_16F = 74,
    CUBLAS_COMPUTE_32F_FAST_16BF = 75,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
} cublasComputeType_t;

#define cublasCreate cublasCreate_v2
#define cublasDestroy cublasDestroy_v2
#define cublasSetStream cublasSetStream_v2
#define cublasSetPointerMode cublasSetPointerMode_v2
#define cublasSgemm cublasSgemm_v2
#define cublasDgemm cublasDgemm_v2
#define cublasSgemv cublasSgemv_v2
#define cublasDgemv cublasDgemv_v2
#define cublasSaxpy cublasSaxpy_v2
#define cublasDaxpy cublasDaxpy_v2

cublasStatus_t cublasCreate(cublasHandle_t *handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
const char *cublasGetStatusString(cublasStatus_t status);

cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void *from, int from_step, void *to, int to_step);
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void *from, int from_step, void *to, int to_step);
cublasStatus_t cublasSetVector(int n, int size, const void *from, int from_step, void *to, int to_step);
cublasStatus_t cublasGetVector(int n, int size, const void *from, int from_step, void *to, int to_step);

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define GEMMLAB_GEMM(name, T)                                                                                          \
    cublasStatus_t name(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,    \
                        const T *alpha, const T *a, int lda, const T *b, int ldb, const T *beta, T *c, int ldc)
#define GEMMLAB_GEMV(name, T)                                                                                          \
    cublasStatus_t name(cublasHandle_t handle, cublasOperation_t op_a, int m, int n, const T *alpha, const T *a,       \
                        int lda, const T *x, int incx, const T *beta, T *y, int incy)
#define GEMMLAB_AXPY(name, T)                                                                                          \
    cublasStatus_t name(cublasHandle_t handle, int n, const T *alpha, const T *x, int incx, T *y, int incy)
// NOLINTEND(bugprone-macro-parentheses)

GEMMLAB_GEMM(cublasHgemm, __half);
GEMMLAB_GEMM(cublasSgemm, float);
GEMMLAB_GEMM(cublasDgemm, double);
GEMMLAB_GEMV(cublasSgemv, float);
GEMMLAB_GEMV(cublasDgemv, double);
GEMMLAB_AXPY(cublasSaxpy, float);
GEMMLAB_AXPY(cublasDaxpy, double);

// `compute` is a cublasComputeType_t, or in older programs a cudaDataType.
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
                            const void *alpha, const void *a, cudaDataType a_type, int lda, const void *b,
                            cudaDataType b_type, int ldb, const void *beta, void *c, cudaDataType c_type, int ldc,
                            int compute, cublasGemmAlgo_t algorithm);

#ifdef __cplusplus
}
#endif
#endif
