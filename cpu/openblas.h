// OpenBLAS, loaded at run time. The few CBLAS prototypes that we need are here, so building needs no header.
#pragma once

#include <sched.h>

#include "core/variant.h"

typedef enum { ROW_MAJOR = 101 } BlasOrder;
typedef enum { AS_IS = 111, TRANSPOSED = 112 } BlasTranspose;

typedef struct {
    void (*gemm_f32)(BlasOrder, BlasTranspose, BlasTranspose, int m, int n, int k, float alpha, const float *a, int lda,
                     const float *b, int ldb, float beta, float *c, int ldc);
    void (*gemm_f64)(BlasOrder, BlasTranspose, BlasTranspose, int m, int n, int k, double alpha, const double *a,
                     int lda, const double *b, int ldb, double beta, double *c, int ldc);
    void (*gemv_f32)(BlasOrder, BlasTranspose, int m, int n, float alpha, const float *a, int lda, const float *x,
                     int x_step, float beta, float *y, int y_step);
    void (*gemv_f64)(BlasOrder, BlasTranspose, int m, int n, double alpha, const double *a, int lda, const double *x,
                     int x_step, double beta, double *y, int y_step);
    void (*axpy_f32)(int n, float a, const float *x, int x_step, float *y, int y_step);
    void (*axpy_f64)(int n, double a, const double *x, int x_step, double *y, int y_step);
    void (*set_threads)(int threads);
    int (*get_threads)(void);
    int (*set_affinity)(int thread, size_t size, cpu_set_t *cpus); // NULL in builds that lack it
    int cpus[CPU_SETSIZE], cpu_count;                              // where to pin its threads
} OpenBlas;

extern const Library openblas_library;

bool openblas_supports(const Job *job, Error *error);

// Sets the number of threads, and pins them.
bool openblas_prepare(const Job *job, Error *error);
