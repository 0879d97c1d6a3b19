#include "cpu/openblas.h"

#include <limits.h>
#include <strings.h>

#include "build_facts.h"
#include "core/dynamic.h"
#include "core/library_cell.h"
#include "core/list.h"
#include "cpu/simd.h"
#include "cpu/topology.h"

static bool load_functions(void *file, OpenBlas *blas) {
    load_function(file, "openblas_setaffinity", &blas->set_affinity);
    return load_function(file, "cblas_sgemm", &blas->gemm_f32) && load_function(file, "cblas_dgemm", &blas->gemm_f64) &&
           load_function(file, "cblas_sgemv", &blas->gemv_f32) && load_function(file, "cblas_dgemv", &blas->gemv_f64) &&
           load_function(file, "cblas_saxpy", &blas->axpy_f32) && load_function(file, "cblas_daxpy", &blas->axpy_f64) &&
           load_function(file, "openblas_set_num_threads", &blas->set_threads) &&
           load_function(file, "openblas_get_num_threads", &blas->get_threads);
}

// The widest instructions that a core type uses. One that is not listed is taken to be newer than these.
static Simd simd_of_core(const char *core) {
    static const char *const with_avx2[] = {"Haswell", "Zen"};
    static const char *const without[] = {
        "Prescott",  "Atom", "Core2",  "Penryn",      "Dunnington", "Nehalem",    "Opteron",     "Opteron_SSE3",
        "Barcelona", "Nano", "Bobcat", "Sandybridge", "Bulldozer",  "Piledriver", "Steamroller", "Excavator"};
    for (size_t i = 0; i < COUNT(with_avx2); i++)
        if (strcasecmp(core, with_avx2[i]) == 0) return SIMD_AVX2;
    for (size_t i = 0; i < COUNT(without); i++)
        if (strcasecmp(core, without[i]) == 0) return SIMD_PORTABLE;
    return SIMD_AVX512;
}

// Its configuration starts "OpenBLAS 0.3.21 ". The core type says which instruction set it chose.
static bool describe(void *file, ShortText *description) {
    const char *(*configuration)(void) = NULL, *(*core_type)(void) = NULL;
    char version[24] = "";
    if (!load_function(file, "openblas_get_config", &configuration) ||
        !load_function(file, "openblas_get_corename", &core_type) || strstr(configuration(), "USE64BITINT"))
        return false;
    sscanf(configuration(), "OpenBLAS %23s", version);
    snprintf(description->text, sizeof description->text, "OpenBLAS %s %s", version, core_type());
    const char *forced = getenv("OPENBLAS_CORETYPE");
    if (forced && simd_of_core(forced) < simd_widest() && simd_of_core(core_type()) < simd_widest())
        append_text(description->text, sizeof description->text, HELD_BELOW "%s", simd_name(simd_widest()));
    return true;
}

// Fedora and RHEL give the usual name to a build with one thread, and another name to the threaded one.
static void *open_file(void) {
    void *usual = dlopen("libopenblas.so.0", RTLD_NOW);
    int (*is_parallel)(void) = NULL;
    if (usual && (!load_function(usual, "openblas_get_parallel", &is_parallel) || is_parallel())) return usual;
    void *threaded = dlopen("libopenblasp.so.0", RTLD_NOW);
    return threaded ? threaded : usual;
}

static bool open_openblas(const Job *job, void **library, ShortText *description, Error *error) {
    (void)job;
    if (!BUILD_HAS_OPENBLAS)
        return fail(error, EXIT_MISSING, "this build leaves OpenBLAS out: configure it with -Dopenblas=auto");
    void *file = open_file();
    OpenBlas blas = {0};
    if (!file || !load_functions(file, &blas) || !describe(file, description))
        return fail(error, EXIT_MISSING,
                    "OpenBLAS was not found: install libopenblas0 (apt), openblas-threads (dnf) or openblas (pacman), "
                    "or put libopenblas.so.0 on LD_LIBRARY_PATH");
    blas.cpu_count = cpus_by_core(blas.cpus);
    *library = memcpy(allocate(1, sizeof blas), &blas, sizeof blas);
    return true;
}

const Library openblas_library = {open_openblas, free};

bool openblas_supports(const Job *job, Error *error) {
    const OpenBlas *blas = job->library;
    if (job->m > INT_MAX || job->n > INT_MAX || job->k > INT_MAX)
        return fail(error, EXIT_USAGE, "this library takes dimensions up to %d", INT_MAX);
    blas->set_threads(job->threads);
    return blas->get_threads() == job->threads ||
           fail(error, EXIT_USAGE, "this OpenBLAS was built for at most %d threads", blas->get_threads());
}

bool openblas_prepare(const Job *job, Error *error) {
    (void)error;
    const OpenBlas *blas = job->library;
    blas->set_threads(job->threads);
    // It numbers its helpers from 0, and the calling thread last.
    for (int thread = 0; thread < job->threads && blas->set_affinity; thread++) {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(blas->cpus[(thread + 1) % job->threads % blas->cpu_count], &one);
        blas->set_affinity(thread, sizeof one, &one);
    }
    return true;
}
