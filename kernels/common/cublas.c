#include "kernels/common/cublas.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "build_facts.h"
#include "core/dynamic.h"
#include "core/list.h"
#include "core/module_path.h"

#define QUOTE_(text) #text
#define QUOTE(text) QUOTE_(text)
#define FILE_NAME "libcublas.so." QUOTE(CUBLAS_VER_MAJOR)

bool cublas_ok(cublasStatus_t status, Error *error) {
    return status == CUBLAS_STATUS_SUCCESS || fail(error, EXIT_INTERNAL, "cuBLAS failed with status %d", (int)status);
}

bool cublas_supports(const Job *job, Error *error) {
    return sizeof(CublasIndex) > sizeof(int) || (job->m <= INT_MAX && job->n <= INT_MAX && job->k <= INT_MAX) ||
           fail(error, EXIT_USAGE, "this library takes dimensions up to %d", INT_MAX);
}

// The system's own search comes first; then the toolkit that built us, its installed copy, and the usual place for one.
static void *find_file(void) {
    char *copy = module_path("cuda/lib/" FILE_NAME);
    const char *const paths[] = {FILE_NAME, BUILD_CUDA_LIBRARIES "/" FILE_NAME, copy ? copy : FILE_NAME,
                                 "/usr/local/cuda/lib64/" FILE_NAME};
    void *file = NULL;
    for (size_t i = 0; i < COUNT(paths) && !file; i++) file = dlopen(paths[i], RTLD_LAZY);
    free(copy);
    return file;
}

static bool load_routines(void *file, Cublas *blas) {
    return load_function(file, "cublasDestroy_v2", &blas->destroy) &&
           load_function(file, QUOTE(CUBLAS_ROUTINE(Sgemm)), &blas->gemm_f32) &&
           load_function(file, QUOTE(CUBLAS_ROUTINE(Dgemm)), &blas->gemm_f64) &&
           load_function(file, QUOTE(CUBLAS_GEMM_MIXED), &blas->gemm_mixed) &&
           load_function(file, QUOTE(CUBLAS_ROUTINE(Sgemv)), &blas->gemv_f32) &&
           load_function(file, QUOTE(CUBLAS_ROUTINE(Dgemv)), &blas->gemv_f64) &&
           load_function(file, QUOTE(CUBLAS_GEAM(S)), &blas->geam_f32) &&
           load_function(file, QUOTE(CUBLAS_GEAM(D)), &blas->geam_f64) &&
           load_function(file, QUOTE(CUBLAS_ROUTINE(Saxpy)), &blas->axpy_f32) &&
           load_function(file, QUOTE(CUBLAS_ROUTINE(Daxpy)), &blas->axpy_f64);
}

static bool open_cublas(const Job *job, void **library, ShortText *description, Error *error) {
    __typeof__(cublasCreate_v2) *create = NULL;
    __typeof__(cublasSetStream_v2) *set_stream = NULL;
    __typeof__(cublasSetMathMode) *set_mode = NULL;
    __typeof__(cublasGetVersion_v2) *get_version = NULL;
    Cublas blas = {0};
    void *file = find_file();
    if (!file || !load_routines(file, &blas) || !load_function(file, "cublasCreate_v2", &create) ||
        !load_function(file, "cublasSetStream_v2", &set_stream) ||
        !load_function(file, "cublasSetMathMode", &set_mode) ||
        !load_function(file, "cublasGetVersion_v2", &get_version))
        return fail(error, EXIT_MISSING, "cuBLAS was not found: put the CUDA toolkit's %s on LD_LIBRARY_PATH",
                    FILE_NAME);

    // Unless forbidden, cuBLAS may add up the splits of a long f16 or bf16 sum in that type.
    const cublasMath_t mode = CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    int version = 0;
    if (!cublas_ok(create(&blas.handle), error) || !cublas_ok(set_stream(blas.handle, job->stream), error) ||
        !cublas_ok(set_mode(blas.handle, mode), error) || !cublas_ok(get_version(blas.handle, &version), error))
        return false;
    snprintf(description->text, sizeof description->text, "cuBLAS %d.%d.%d", version / 10000, version / 100 % 100,
             version % 100);
    *library = memcpy(allocate(1, sizeof blas), &blas, sizeof blas);
    return true;
}

static void close_cublas(void *library) {
    Cublas *blas = library;
    blas->destroy(blas->handle);
    free(blas);
}

const Library cublas_library = {open_cublas, close_cublas};
