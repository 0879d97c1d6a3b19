#include "bench/user/compile/toolchain.h"

#include <string.h>

#include "build_facts.h"
#include "core/process.h"
#include "core/string_value.h"
#include "sim/simulator.h"

static void add_words(CommandLine *line, const char *words) {
    String copy = stringf("%s", words);
    for (char *rest = copy.text, *word; (word = shell_next_word(&rest));) command_add(line, "%s", word);
}

static bool start_cc(CompileOptions options, CommandLine *line, Error *error) {
    const char *named = getenv("CC");
    char *cc = named ? program_find(named) : NULL;
    if (!cc) cc = program_find("cc");
    if (!cc) return fail(error, EXIT_MISSING, "a .c file needs a C compiler: install gcc, or name one in CC");
    APPEND(line, cc);
    add_words(line, "-std=gnu17 -fgnu89-inline -w -fPIC -Wl,-z,defs,-Bsymbolic");
    add_words(line, options.unoptimised ? "-O0" : "-O3");
    if (options.native) add_words(line, "-march=native");
    return true;
}

static bool start_c(CompileOptions options, CommandLine *line, Error *error) {
    return start_cc(options, line, error) && (add_words(line, "-fopenmp"), true);
}

// GCC cannot offload with OpenMP as well.
static bool start_openacc(CompileOptions options, CommandLine *line, Error *error) {
    return start_cc(options, line, error) && (add_words(line, BUILD_OPENACC_FLAGS), true);
}

static bool add_nvcc(CommandLine *line, Error *error) {
    static const char *const places[] = {"nvcc", BUILD_CUDA_LIBRARIES "/../bin/nvcc",
                                         BUILD_SOURCE "/.venv/cuda/bin/nvcc", "/usr/local/cuda/bin/nvcc"};
    for (size_t i = 0; i < COUNT(places); i++) {
        char *nvcc = program_find(places[i]);
        if (nvcc) return APPEND(line, nvcc), true;
    }
    return fail(error, EXIT_MISSING,
                "a .cu file needs nvcc: `%s/bootstrap cuda` gets it without root, or put a toolkit's on PATH",
                BUILD_SOURCE);
}

static bool start_nvcc(CompileOptions options, CommandLine *line, Error *error) {
    if (!add_nvcc(line, error)) return false;
    add_words(line, "-std=c++17 -lineinfo -w -Xcompiler -fPIC -Xlinker -z,defs,-Bsymbolic "
                    "-Xlinker --wrap=__cudaPushCallConfiguration");
    if (options.openmp) add_words(line, "-Xcompiler -fopenmp");
    return true;
}

static bool start_cuda(CompileOptions options, CommandLine *line, Error *error) {
    if (!start_nvcc(options, line, error)) return false;
    add_words(line, "-O3");
    if (options.capability)
        command_add(line, "-gencode=arch=compute_%d,code=sm_%d", options.capability, options.capability);
    if (!options.cublas) return true;
    char *real = realpath(line->items[0], NULL), *slash = real ? strrchr(real, '/') : NULL;
    if (slash) command_add(line, "-Xlinker=-rpath,%.*s/../lib64", (int)(slash - real), real);
    add_words(line, "-lcublas");
    free(real);
    return true;
}

// The simulator runs the PTX. From the machine code it learns how many registers a kernel needs.
static bool start_simulated(CompileOptions options, CommandLine *line, Error *error) {
    if (!start_nvcc(options, line, error)) return false;
    command_add(line, "-gencode=arch=compute_%d,code=[sm_%d,compute_%d]", SIM_CAPABILITY, SIM_CAPABILITY,
                SIM_CAPABILITY);
    add_words(line,
              "-O2 -Xfatbin=-compress=false -cudart=none --no-device-link -Xcompiler -g1,-fno-optimize-sibling-calls");
    // These are in sim/runtime/system.c.
    add_words(
        line,
        "-Xlinker --wrap=exit,--wrap=system,--wrap=clock,--wrap=clock_gettime,--wrap=gettimeofday,--wrap=omp_get_wtime "
        "-Xlinker --wrap=_ZNSt6chrono3_V212steady_clock3nowEv,--wrap=_ZNSt6chrono3_V212system_clock3nowEv");
    return true;
}

bool start_stand_in_command(CommandLine *line, Error *error) {
    return add_nvcc(line, error) &&
           (add_words(line, "-w -Xcompiler -fPIC -Xlinker -Bsymbolic -cudart=none --no-device-link"), true);
}

const Toolchain toolchains[TOOLCHAIN_COUNT] = {
    [TOOLCHAIN_C] = {DIALECT_C, false, "gemmlab.c", "-fsyntax-only", start_c},
    [TOOLCHAIN_OPENACC] = {DIALECT_C, false, "gemmlab.c", "-fsyntax-only", start_openacc},
    [TOOLCHAIN_CUDA] = {DIALECT_CUDA, false, "gemmlab.cu", "--ptx", start_cuda},
    [TOOLCHAIN_SIMULATED] = {DIALECT_CUDA, true, "gemmlab.cu", "-c", start_simulated},
};
