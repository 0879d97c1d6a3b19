#include "bench/user/compile/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/user/compile/cache.h"
#include "build_facts.h"
#include "core/command_line.h"
#include "core/files.h"
#include "core/process.h"

static const double PATIENCE_SECONDS = 300;
enum { MESSAGES_KEPT = 1 << 14 };

static void add_words(CommandLine *line, const char *words) {
    while (*(words += strspn(words, " "))) {
        const size_t length = strcspn(words, " ");
        command_add(line, "%.*s", (int)length, words);
        words += length;
    }
}

char *toolkit_program(const char *name) {
    static const char *const folders[] = {BUILD_CUDA_LIBRARIES "/../bin", "/usr/local/cuda/bin"};
    char *path = program_find(name);
    for (size_t i = *BUILD_CUDA_LIBRARIES ? 0 : 1; !path && i < COUNT(folders); i++) {
        char *candidate = new_string("%s/%s", folders[i], name);
        path = program_find(candidate);
        free(candidate);
    }
    return path;
}

static bool choose_nvcc(CompileOptions options, CommandLine *line, Error *error) {
    char *nvcc = toolkit_program("nvcc");
    if (!nvcc) return fail(error, EXIT_MISSING, "a .cu file needs nvcc: install the CUDA toolkit, and put it on PATH");
    command_add(line, "%s", nvcc);
    free(nvcc);
    add_words(line, "-std=c++17 -O3 -lineinfo -w -shared -Xcompiler -fPIC -Xlinker -z,defs,-Bsymbolic "
                    "-Xlinker --wrap=__cudaPushCallConfiguration");
    if (options.capability)
        command_add(line, "-gencode=arch=compute_%d,code=sm_%d", options.capability, options.capability);
    if (options.openmp) add_words(line, "-Xcompiler -fopenmp");
    if (options.cublas) {
        char *real = realpath(line->items[0], NULL), *slash = real ? strrchr(real, '/') : NULL;
        if (slash) command_add(line, "-Xlinker=-rpath,%.*s/../lib64", (int)(slash - real), real);
        add_words(line, "-lcublas");
        free(real);
    }
    return true;
}

static bool choose_cc(CompileOptions options, CommandLine *line, Error *error) {
    const char *named = getenv("CC");
    char *cc = named ? program_find(named) : NULL;
    if (!cc) cc = program_find("cc");
    if (!cc) return fail(error, EXIT_MISSING, "a .c file needs a C compiler: install gcc, or name one in CC");
    command_add(line, "%s", cc);
    free(cc);
    add_words(line, "-fgnu89-inline -w -shared -fPIC -Wl,-z,defs,-Bsymbolic");
    add_words(line, options.unoptimised ? "-O0" : "-O3");
    if (options.native) add_words(line, "-march=native");
    add_words(line, options.openacc ? BUILD_OPENACC_FLAGS : "-fopenmp"); // GCC cannot offload with both
    return true;
}

// All that the module depends on, but for the system's headers.
static char *fingerprint(const CommandLine *line, const char *text, CompileOptions options) {
    struct stat compiler = {0};
    stat(line->items[0], &compiler);
    char *all = NULL;
    size_t size = 0;
    FILE *out = text_stream(&all, &size);
    for (size_t i = 0; i < line->count; i++) fprintf(out, "%s\n", line->items[i]);
    fprintf(out, "%lld %lld %s\n%s", (long long)compiler.st_mtime, (long long)compiler.st_size,
            options.native ? options.native : "", text);
    fclose(out);
    return all;
}

// Reads until the compiler has said all. Returns false if it had to be given up on.
static bool listen_to(Supervisor *supervisor, int pipe, char *messages) {
    char unkept[4096];
    for (size_t size = 0; supervisor_await(supervisor, pipe, PATIENCE_SECONDS);) {
        const bool full = size == MESSAGES_KEPT;
        const ssize_t count = read(pipe, full ? unkept : messages + size, full ? sizeof unkept : MESSAGES_KEPT - size);
        if (count <= 0) return true;
        if (!full) size += (size_t)count;
    }
    return false;
}

static bool run_compiler(Supervisor *supervisor, const CommandLine *line, char **messages, Error *error) {
    int ends[2];
    pid_t compiler = 0;
    if (pipe2(ends, O_CLOEXEC) != 0) return fail(error, EXIT_INTERNAL, "cannot start %s (%s)", "pipe", strerror(errno));
    const bool started = process_start(
        &(Command){command_words(line), (const char *const[]){"LC_ALL=C", NULL}, .output = ends[1], .errors = ends[1]},
        &compiler, error);
    close(ends[1]);
    char *said = allocate(MESSAGES_KEPT + 1, 1);
    const bool finished = started && listen_to(supervisor, ends[0], said);
    close(ends[0]);
    if (started && !finished) kill(compiler, SIGKILL);
    const bool built = started && process_wait(compiler) == 0;
    if (finished && !built) supervisor_await(supervisor, -1, 0.01); // Ctrl-C ends the compiler before we hear of it

    // These are no fault of the file's.
    const bool broken = strstr(said, "nvcc fatal") || strstr(said, "unsupported GNU version") ||
                        strstr(said, "No space left") || strstr(said, "cannot find -l");
    if (supervisor->interrupted_by) {
        error_set(error, EXIT_INTERNAL, "interrupted");
    } else if (started && !built && (broken || !finished)) {
        error_set(error, EXIT_MISSING, "%s does not work here (%.*s): check its installation", line->items[0],
                  (int)strcspn(said, "\n"), said);
    } else if (started && !built) {
        error_set(error, EXIT_USAGE, "it does not compile");
        *messages = new_string("%s", said);
    }
    free(said);
    return built && !supervisor->interrupted_by;
}

// It is built under a name of this process's, so that no other can load half of it.
static bool build_into(Supervisor *supervisor, CommandLine *line, const char *text, CompileOptions options,
                       const char *module, char **messages, Error *error) {
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    char *draft = new_string("%s.%s.%d", module, host, (int)getpid());
    char *source = new_string("%s.%s", draft, options.cuda ? "cu" : "c");
    command_add_all(line, (const char *const[]){source, "-o", draft, "-lm", NULL});
    unlink(source);
    const bool ok = write_file(source, O_EXCL, 0600, text, error) && run_compiler(supervisor, line, messages, error) &&
                    (rename(draft, module) == 0 || fail_to_write(module, error));
    unlink(source);
    unlink(draft);
    free(source);
    free(draft);
    return ok;
}

bool compiler_build(Supervisor *supervisor, const char *text, CompileOptions options, char **module, char **messages,
                    Error *error) {
    CommandLine line = {0};
    *module = *messages = NULL;
    bool ok = (options.cuda ? choose_nvcc : choose_cc)(options, &line, error);
    char *all = ok ? fingerprint(&line, text, options) : NULL;
    ok = ok && cache_path(all, module, error) &&
         (access(*module, R_OK) == 0 || build_into(supervisor, &line, text, options, *module, messages, error));
    free(all);
    lines_free(&line);
    return ok;
}
