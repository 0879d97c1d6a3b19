#include "bench/user/compile/compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/user/compile/cache.h"
#include "bench/user/compile/rewrite.h"
#include "build_facts.h"
#include "core/command_line.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/process.h"

static const double PATIENCE_SECONDS = 300;
enum { MESSAGES_KEPT = 1 << 14 };

static void add_words(CommandLine *line, const char *words) {
    String copy = stringf("%s", words);
    for (char *rest = copy.text, *word; (word = shell_next_word(&rest));) command_add(line, "%s", word);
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
    add_words(line, "-std=c++17 -O3 -lineinfo -w -Xcompiler -fPIC -Xlinker -z,defs,-Bsymbolic "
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
    add_words(line, "-std=gnu17 -fgnu89-inline -w -fPIC -Wl,-z,defs,-Bsymbolic");
    add_words(line, options.unoptimised ? "-O0" : "-O3");
    if (options.native) add_words(line, "-march=native");
    add_words(line, options.openacc ? BUILD_OPENACC_FLAGS : "-fopenmp"); // GCC cannot offload with both
    return true;
}

static bool start_command(CompileOptions options, const char *mode, CommandLine *line, Error *error) {
    if (!(options.cuda ? choose_nvcc : choose_cc)(options, line, error)) return false;
    command_add(line, "%s", mode);
    return true;
}

// All that the module depends on, but for the system's headers.
static uint64_t fingerprint(const CommandLine *line, const Lines *texts, CompileOptions options) {
    struct stat compiler = {0};
    stat(line->items[0], &compiler);
    uint64_t hash = mix(mix(hash_text(options.native ? options.native : ""), compiler.st_mtime), compiler.st_size);
    for (size_t i = 0; i < line->count; i++) hash = mix(hash, hash_text(line->items[i]));
    for (size_t i = 0; i < texts->count; i++) hash = mix(hash, hash_text(texts->items[i]));
    return hash;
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

static bool run_compiler(Supervisor *supervisor, const CommandLine *line, const char *folder, char **messages,
                         Error *error) {
    const String temporary = stringf("TMPDIR=%s", folder); // so that a compiler that is killed leaves nothing behind
    int ends[2];
    pid_t compiler = 0;
    if (pipe2(ends, O_CLOEXEC) != 0) return fail(error, EXIT_INTERNAL, "cannot start %s (%s)", "pipe", strerror(errno));
    const bool started =
        process_start(&(Command){command_words(line), (const char *const[]){"LC_ALL=C", temporary.text, NULL},
                                 .output = ends[1], .errors = ends[1], .detached = true},
                      &compiler, error);
    close(ends[1]);
    char *said = allocate(MESSAGES_KEPT + 1, 1);
    const bool finished = started && listen_to(supervisor, ends[0], said);
    close(ends[0]);
    if (started && !finished) kill(-compiler, SIGKILL); // with the programs that it has started
    const bool built = started && process_wait(compiler) == 0;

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

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

// The work is done in a folder of its own, so that no other process can load half a module. The result is moved to
// `module`, or read into `output`, if either is given.
static bool compile(Supervisor *supervisor, CommandLine *line, const Lines *texts, bool cuda, const char *module,
                    char **output, char **messages, Error *error) {
    char *folder = NULL;
    if (!cache_path("work-XXXXXX", &folder, error)) return false;
    const bool made = mkdtemp(folder) || fail_to_write(folder, error);
    char *result = new_string("%s/result", folder);
    bool ok = made;
    for (size_t i = 0; ok && i < texts->count; i++) {
        char *path =
            i ? new_string("%s/" HEADER_NAME, folder, i) : new_string("%s/gemmlab.%s", folder, cuda ? "cu" : "c");
        ok = write_file(path, O_EXCL, 0600, texts->items[i], error);
        if (i == 0) command_add_all(line, (const char *const[]){path, "-o", result, "-lm", NULL});
        free(path);
    }
    ok = ok && run_compiler(supervisor, line, folder, messages, error) &&
         (module ? rename(result, module) == 0 || fail_to_write(module, error)
                 : !output || read_file(result, SIZE_MAX, output, &(size_t){0}) ||
                       fail(error, EXIT_INTERNAL, "cannot read %s back (%s)", result, strerror(errno)));
    if (made) nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(result);
    free(folder);
    return ok;
}

bool compiler_front_end(Supervisor *supervisor, const Lines *texts, CompileOptions options, char **output,
                        char **messages, Error *error) {
    CommandLine line = {0};
    const char *mode = output ? "-E" : options.cuda ? "--ptx" : "-fsyntax-only";
    const bool ok = start_command(options, mode, &line, error) &&
                    compile(supervisor, &line, texts, options.cuda, NULL, output, messages, error);
    lines_free(&line);
    return ok;
}

bool compiler_build(Supervisor *supervisor, const Lines *texts, CompileOptions options, char **module, char **messages,
                    Error *error) {
    CommandLine line = {0};
    bool ok = start_command(options, "-shared", &line, error) &&
              cache_path(short_text("%016llx.so", (unsigned long long)fingerprint(&line, texts, options)).text, module,
                         error);
    ok = ok && (access(*module, R_OK) == 0 ||
                compile(supervisor, &line, texts, options.cuda, *module, NULL, messages, error));
    lines_free(&line);
    return ok;
}
