// cuBLAS's gemm, gemv and axpy, each as a product for the simulator to work out. Its matrices are column-major.
#include <stdlib.h>

#include "sim/runtime/include/cublas_v2.h"
#include "sim/runtime/runtime.h"

struct cublasContext {
    cublasPointerMode_t pointer_mode;
    bool allows_tf32;
};

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    *handle = calloc(1, sizeof **handle);
    return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

static cublasStatus_t check_handle(cublasHandle_t handle) {
    return handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    const cublasStatus_t status = check_handle(handle);
    free(handle);
    return status;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) { return check_handle(handle); }

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    if (handle) handle->pointer_mode = mode;
    return check_handle(handle);
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    if (handle) handle->allows_tf32 = mode % 16 == CUBLAS_TF32_TENSOR_OP_MATH || mode % 16 == CUBLAS_TENSOR_OP_MATH;
    return check_handle(handle);
}

const char *cublasGetStatusString(cublasStatus_t status) { return status ? "cuBLAS failed" : "success"; }

static cublasStatus_t copy_columns(int rows, int columns, int size, const void *from, int from_step, void *to,
                                   int to_step, enum cudaMemcpyKind kind) {
    if (rows < 0 || columns < 0 || size <= 0 || from_step <= 0 || to_step <= 0) return CUBLAS_STATUS_INVALID_VALUE;
    return cudaMemcpy2D(to, (size_t)to_step * size, from, (size_t)from_step * size, (size_t)rows * size, columns, kind)
               ? CUBLAS_STATUS_MAPPING_ERROR
               : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void *from, int from_step, void *to,
                               int to_step) {
    return copy_columns(rows, columns, size, from, from_step, to, to_step, cudaMemcpyHostToDevice);
}
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void *from, int from_step, void *to,
                               int to_step) {
    return copy_columns(rows, columns, size, from, from_step, to, to_step, cudaMemcpyDeviceToHost);
}
cublasStatus_t cublasSetVector(int n, int size, const void *from, int from_step, void *to, int to_step) {
    return cublasSetMatrix(1, n, size, from, from_step, to, to_step);
}
cublasStatus_t cublasGetVector(int n, int size, const void *from, int from_step, void *to, int to_step) {
    return cublasGetMatrix(1, n, size, from, from_step, to, to_step);
}

static SimMatrix matrix(const void *address, const char *type, cublasOperation_t op, int leading) {
    return (SimMatrix){address, type, op ? leading : 1, op ? 1 : leading};
}

// A column. With a negative step, it runs backwards from its end.
static SimMatrix column(const void *address, const char *type, size_t size, int length, int step) {
    return (SimMatrix){(const char *)address + (step < 0 ? (size_t)(length - 1) * (size_t)-step * size : 0), type, step,
                       0};
}

static cublasStatus_t multiply(cublasHandle_t handle, SimProduct product, bool valid) {
    if (!handle) return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!valid || product.m < 0 || product.n < 0 || product.k < 0) return CUBLAS_STATUS_INVALID_VALUE;
    if (runtime_result(cudaSuccess)) return CUBLAS_STATUS_EXECUTION_FAILED;
    sim_multiply(gemmlab_simulator(), &product);
    return CUBLAS_STATUS_SUCCESS;
}

static const char *type_name(cudaDataType type) {
    switch (type) {
    case CUDA_R_16F: return "f16";
    case CUDA_R_16BF: return "bf16";
    case CUDA_R_32F: return "f32";
    case CUDA_R_64F: return "f64";
    default: sim_unsupported(gemmlab_simulator(), "cublasGemmEx in this type");
    }
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
                            const void *alpha, const void *a, cudaDataType a_type, int lda, const void *b,
                            cudaDataType b_type, int ldb, const void *beta, void *c, cudaDataType c_type, int ldc,
                            int compute, cublasGemmAlgo_t algorithm) {
    const char *scalar = compute == CUBLAS_COMPUTE_16F || compute == CUDA_R_16F ? "f16"
                         : c_type == CUDA_R_64F                                 ? "f64"
                                                                                : "f32";
    const bool narrows =
        a_type == CUDA_R_32F && (compute >= CUBLAS_COMPUTE_32F_FAST_16F || (handle && handle->allows_tf32));
    return multiply(handle,
                    (SimProduct){"cuBLAS gemm",
                                 m,
                                 n,
                                 k,
                                 {alpha, scalar},
                                 matrix(a, type_name(a_type), op_a, lda),
                                 matrix(b, type_name(b_type), op_b, ldb),
                                 {beta, scalar},
                                 matrix(c, type_name(c_type), CUBLAS_OP_N, ldc),
                                 narrows ? "tf32" : NULL},
                    lda >= (op_a ? k : m) && ldb >= (op_b ? n : k) && ldc >= m && lda > 0 && ldb > 0 && ldc > 0);
}

#define GEMM(name, T, type)                                                                                            \
    GEMMLAB_GEMM(name, T) {                                                                                            \
        return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, type, lda, b, type, ldb, beta, c, type, ldc, type,  \
                            CUBLAS_GEMM_DEFAULT);                                                                      \
    }

#define GEMV(name, T, type)                                                                                            \
    GEMMLAB_GEMV(name, T) {                                                                                            \
        const int rows = op_a ? n : m, terms = op_a ? m : n;                                                           \
        return multiply(handle,                                                                                        \
                        (SimProduct){"cuBLAS gemv",                                                                    \
                                     rows,                                                                             \
                                     1,                                                                                \
                                     terms,                                                                            \
                                     {alpha, type},                                                                    \
                                     matrix(a, type, op_a, lda),                                                       \
                                     column(x, type, sizeof(T), terms, incx),                                          \
                                     {beta, type},                                                                     \
                                     column(y, type, sizeof(T), rows, incy)},                                          \
                        lda >= m && lda > 0 && incx && incy);                                                          \
    }

#define AXPY(name, T, type)                                                                                            \
    GEMMLAB_AXPY(name, T) {                                                                                            \
        return multiply(handle,                                                                                        \
                        (SimProduct){"cuBLAS axpy",                                                                    \
                                     n > 0 ? n : 0,                                                                    \
                                     1,                                                                                \
                                     1,                                                                                \
                                     {alpha, type},                                                                    \
                                     column(x, type, sizeof(T), n, incx),                                              \
                                     {0},                                                                              \
                                     {0},                                                                              \
                                     column(y, type, sizeof(T), n, incy)},                                             \
                        true);                                                                                         \
    }

GEMM(cublasHgemm, __half, CUDA_R_16F)
GEMM(cublasSgemm, float, CUDA_R_32F)
GEMM(cublasDgemm, double, CUDA_R_64F)
GEMV(cublasSgemv, float, "f32")
GEMV(cublasDgemv, double, "f64")
AXPY(cublasSaxpy, float, "f32")
AXPY(cublasDaxpy, double, "f64")
