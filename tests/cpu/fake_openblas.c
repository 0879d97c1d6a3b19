// A stand-in for OpenBLAS that only describes itself. PARALLEL is 0 for a build with one thread.
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#ifndef PARALLEL
#define PARALLEL 0
#endif

int openblas_get_parallel(void) { return PARALLEL; }
const char *openblas_get_config(void) { return PARALLEL ? "OpenBLAS threaded" : "OpenBLAS serial"; }
const char *openblas_get_corename(void) { return "Haswell"; }

void openblas_set_num_threads(void) {}
void openblas_get_num_threads(void) {}
void cblas_sgemm(void) {}
void cblas_dgemm(void) {}
void cblas_sgemv(void) {}
void cblas_dgemv(void) {}
void cblas_saxpy(void) {}
void cblas_daxpy(void) {}
