#include "bench/user/compile/toolchain.h"

#include <fnmatch.h>
#include <string.h>

#include "bench/user/compile/nvcc.h"
#include "build_facts.h"
#include "core/process.h"
#include "core/string_value.h"
#include "sim/simulator.h"

static void add_words(CommandLine *line, const char *words) {
    String copy = stringf("%s", words);
    for (char *rest = copy.text, *word; (word = shell_next_word(&rest));) command_add(line, "%s", word);
}

static bool add_cublas(CommandLine *line, Error *error) {
    CommandLine nvcc = {0};
    if (!nvcc_start(&nvcc, error))
        return fail(error, EXIT_MISSING, "cuBLAS needs a CUDA toolkit: put the nvcc of one that has it on PATH");
    const ToolkitFolders folders = nvcc_folders(&nvcc);
    lines_free(&nvcc);
    if (*folders.headers.text) {
        command_add(line, "-isystem%s", folders.headers.text);
        command_add(line, "-L%s", folders.libraries.text);
        command_add(line, "-Wl,-rpath,%s", folders.libraries.text);
    }
    command_add_all(
        line, (const char *const[]){"-Wl,--push-state,--no-as-needed", toolkit_library_flag(&folders, "cublas").text,
                                    toolkit_library_flag(&folders, "cudart").text, "-Wl,--pop-state", NULL});
    return true;
}

// The compiler that the variable names, or else the usual one.
static bool add_compiler(CommandLine *line, const char *variable, const char *usual) {
    const char *named = getenv(variable);
    char *compiler = named ? program_find(named) : NULL;
    if (!compiler) compiler = program_find(usual);
    if (compiler) APPEND(line, compiler);
    return compiler;
}

static bool start_host(CompileOptions options, CommandLine *line, Error *error) {
    const bool is_c = options.toolchain->dialect == DIALECT_C;
    if (is_c && !add_compiler(line, "CC", "cc"))
        return fail(error, EXIT_MISSING, "a .c file needs a C compiler: install gcc, or name one in CC");
    if (!is_c && !add_compiler(line, "CXX", "c++"))
        return fail(error, EXIT_MISSING, "a C++ file needs a C++ compiler: install g++, or name one in CXX");
    // The glue sets the sizes in a matrix class, which are often private.
    add_words(line, is_c ? "-std=gnu17 -fgnu89-inline -fcommon" : "-std=gnu++17 -fno-access-control");
    add_words(line, "-w -fPIC -Wl,-z,defs,-Bsymbolic");
    add_words(line, options.unoptimised ? "-O0" : "-O3");
    if (options.checks_indices) add_words(line, "-D_GLIBCXX_ASSERTIONS");
    if (options.native) add_words(line, "-march=native");
    return !options.cublas || add_cublas(line, error);
}

static bool start_openmp(CompileOptions options, CommandLine *line, Error *error) {
    return start_host(options, line, error) && (add_words(line, "-fopenmp"), true);
}

// GCC cannot offload with OpenMP as well.
static bool start_openacc(CompileOptions options, CommandLine *line, Error *error) {
    return start_host(options, line, error) && (add_words(line, BUILD_OPENACC_FLAGS), true);
}

static bool start_nvcc(CompileOptions options, CommandLine *line, Error *error) {
    if (!nvcc_start(line, error)) return false;
    add_words(line, "-std=c++17 -lineinfo -w -Xcompiler -fPIC -Xlinker -z,defs,-Bsymbolic "
                    "-Xlinker --wrap=__cudaPushCallConfiguration");
    if (options.openmp) add_words(line, "-Xcompiler -fopenmp");
    return true;
}

static bool start_cuda(CompileOptions options, CommandLine *line, Error *error) {
    if (!start_nvcc(options, line, error)) return false;
    const ToolkitFolders folders = nvcc_folders(line);
    add_words(line, "-O3");
    if (*folders.libraries.text) command_add(line, "-L%s", folders.libraries.text);
    if (options.cublas && *folders.libraries.text) command_add(line, "-Xlinker=-rpath,%s", folders.libraries.text);
    if (options.cublas) command_add(line, "%s", toolkit_library_flag(&folders, "cublas").text);
    return !options.capability || nvcc_add_architecture(line, options.capability, error);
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
    return nvcc_start(line, error) &&
           (add_words(line, "-w -Xcompiler -fPIC -Xlinker -Bsymbolic -cudart=none --no-device-link"), true);
}

const Toolchain toolchains[TOOLCHAIN_COUNT] = {
    [TOOLCHAIN_C] = {DIALECT_C, false, "gemmlab.c", "-fsyntax-only", start_openmp, "c", &toolchains[TOOLCHAIN_OPENACC]},
    [TOOLCHAIN_OPENACC] = {DIALECT_C, false, "gemmlab.c", "-fsyntax-only", start_openacc},
    [TOOLCHAIN_CPP] = {DIALECT_CPP, false, "gemmlab.cpp", "-fsyntax-only", start_openmp, "cpp|cc|cxx|hpp|CPP|C",
                       &toolchains[TOOLCHAIN_CPP_OPENACC]},
    [TOOLCHAIN_CPP_OPENACC] = {DIALECT_CPP, false, "gemmlab.cpp", "-fsyntax-only", start_openacc},
    [TOOLCHAIN_CUDA] = {DIALECT_CUDA, false, "gemmlab.cu", "--ptx", start_cuda, "[cC][uU]?([hH])"},
    [TOOLCHAIN_SIMULATED] = {DIALECT_CUDA, true, "gemmlab.cu", "-c", start_simulated},
};

const Toolchain *toolchain_for(const char *path) {
    for (const Toolchain *row = toolchains; row < toolchains + TOOLCHAIN_COUNT; row++)
        if (row->endings && fnmatch(stringf("*.@(%s)", row->endings).text, path, FNM_EXTMATCH) == 0) return row;
    return NULL;
}
