#include "bench/user/compile/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/user/compile/cache.h"
#include "bench/user/compile/failure.h"
#include "bench/user/compile/nvcc.h"
#include "bench/user/compile/rewrite.h"
#include "bench/user/compile/simulator_runtime.h"
#include "bench/user/compile/tool.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/prefix.h"

static const double TIMEOUT_SECONDS = 300;
enum { MESSAGES_KEPT = 1 << 14 };

// The cache key: a hash of all that the module depends on, except the system's headers.
static uint64_t fingerprint(const CommandLine *line, const Lines *texts, CompileOptions options) {
    struct stat compiler = {0};
    stat(line->items[0], &compiler);
    uint64_t hash = mix(mix(hash_text(options.native ? options.native : ""), compiler.st_mtime), compiler.st_size);
    if (options.extras) hash = mix(hash, options.extras->fingerprint);
    for (size_t i = 0; i < line->count; i++) hash = mix(hash, hash_text(line->items[i]));
    for (size_t i = 0; i < texts->count; i++) hash = mix(hash, hash_text(texts->items[i]));
    return hash;
}

static bool run_compiler(Supervisor *supervisor, const CommandLine *line, CompileOptions options, const char *folder,
                         char **messages, Error *error) {
    const String temporary = stringf("TMPDIR=%s", folder); // so that a compiler that is killed leaves nothing behind
    const Command command = {command_words(line), (const char *const[]){"LC_ALL=C", temporary.text, NULL}};
    ToolResult run;
    const bool ran = tool_supervise(supervisor, command, TIMEOUT_SECONDS, MESSAGES_KEPT, &run, error);
    if (ran && !run.succeeded &&
        failure_explain(line->items[0], run.timed_out ? "timeout" : run.output, folder, options, error))
        *messages = new_string("%s", run.output);
    free(run.output);
    return ran && run.succeeded;
}

// nvcc refuses the host compiler's and the linker's options unless it is told whose they are.
static void add_extras(CommandLine *line, CompileOptions options, bool links) {
    const bool nvcc = is_cuda(options.toolchain);
    bool has_cpp = false;
    FOR_EACH (flag, &options.extras->flags) {
        const bool hosts = fnmatch("-@(f!(mad*|tz*)|m@(arch|tune|avx|sse|fma)*|pthread)", *flag, FNM_EXTMATCH) == 0;
        command_add(line, nvcc && hosts ? "-Xcompiler=%s" : "%s", *flag);
    }
    FOR_EACH (word, &options.extras->linked) {
        const bool linkers = nvcc && starts_with(*word, "-Wl,");
        if (options.includes_extras && fnmatch("*.cu", *word, 0) == 0)
            command_add_all(line, (const char *const[]){"-include", *word, NULL});
        else if (links && !nvcc && fnmatch("*.c", *word, 0) == 0) // g++ would take it for C++
            command_add_all(line, (const char *const[]){"-x", "c", *word, "-x", "none", NULL});
        else if (links)
            command_add(line, linkers ? "-Xlinker=%s" : "%s", *word + (linkers ? strlen("-Wl,") : 0));
        has_cpp |= fnmatch("*.@(cc|cpp|cxx)", *word, FNM_EXTMATCH) == 0;
    }
    if (links && has_cpp && !nvcc) command_add(line, "-lstdc++");
}

// The work is done in a folder of its own, so that no other process can load half a module. The result is moved to
// `module`, or read into `output`, if either is given.
static bool compile(Supervisor *supervisor, CommandLine *line, const Lines *texts, CompileOptions options,
                    const char *module, char **output, char **messages, Error *error) {
    char *folder = NULL;
    if (!cache_make_scratch("work", &folder, error)) return false;
    char *result = new_string("%s/result", folder);
    bool ok = !is_cuda(options.toolchain) || nvcc_add_headers(line, folder, error);
    for (size_t i = 0; ok && i < texts->count; i++) {
        char *path =
            i ? new_string("%s/" HEADER_NAME, folder, i) : new_string("%s/%s", folder, options.toolchain->source_name);
        ok = write_file(path, O_EXCL, 0600, texts->items[i], error);
        if (i == 0) command_add_all(line, (const char *const[]){path, "-o", result, NULL});
        free(path);
    }
    if (options.extras) add_extras(line, options, module);
    command_add(line, "-lm");
    ok = ok && run_compiler(supervisor, line, options, folder, messages, error) &&
         (module ? rename(result, module) == 0 || fail_to_write(module, error)
                 : !output || read_file(result, SIZE_MAX, output, &(size_t){0}) ||
                       fail(error, EXIT_INTERNAL, "cannot read %s back (%s)", result, strerror(errno)));
    remove_folder(folder);
    free(result);
    free(folder);
    return ok;
}

bool compiler_front_end(Supervisor *supervisor, const Lines *texts, CompileOptions options, char **output,
                        char **messages, Error *error) {
    const Toolchain *toolchain = options.toolchain;
    CommandLine line = {0};
    bool ok = toolchain->start_command(options, &line, error);
    command_add(&line, "%s", output ? "-E" : toolchain->syntax_check);
    ok = ok && compile(supervisor, &line, texts, options, NULL, output, messages, error);
    lines_free(&line);
    return ok;
}

static bool build_shared(Supervisor *supervisor, CommandLine *line, const Lines *texts, CompileOptions options,
                         char **module, char **messages, Error *error) {
    command_add(line, "-shared");
    return cache_path(short_text("%016llx.so", (unsigned long long)fingerprint(line, texts, options)).text, module,
                      error) &&
           (access(*module, R_OK) == 0 || compile(supervisor, line, texts, options, *module, NULL, messages, error));
}

static bool link_simulator(Supervisor *supervisor, CommandLine *linking, Error *error) {
    CommandLine line = {0};
    Lines texts = {0};
    char *library = NULL, *messages = NULL;
    APPEND(&texts, simulator_runtime_text());
    const bool ok =
        start_stand_in_command(&line, error) &&
        build_shared(supervisor, &line, &texts, (CompileOptions){&toolchains[TOOLCHAIN_C]}, &library, &messages, error);
    if (ok) command_add_all(linking, (const char *const[]){"-Xlinker", "--no-as-needed", library, NULL});
    if (messages)
        error_set(error, EXIT_MISSING, "the simulator cannot be built with this CUDA toolkit (%.300s)", messages);
    free(messages);
    free(library);
    lines_free(&texts);
    lines_free(&line);
    return ok;
}

bool compiler_build(Supervisor *supervisor, const Lines *texts, CompileOptions options, char **module, char **messages,
                    Error *error) {
    CommandLine line = {0};
    const bool simulated = options.toolchain->is_simulated;
    const bool ok = options.toolchain->start_command(options, &line, error) &&
                    (!simulated || link_simulator(supervisor, &line, error)) &&
                    build_shared(supervisor, &line, texts, options, module, messages, error);
    lines_free(&line);
    const String lacking = simulated && *messages ? failure_missing_cuda_name(*messages) : (String){""};
    if (!*lacking.text) return ok;
    free(*messages);
    *messages = NULL;
    return fail(error, EXIT_MISSING, "the simulator does not support %s: run it on a GPU", lacking.text);
}
