#include "bench/user/script.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>

#include "bench/user/compile/cache.h"
#include "bench/user/compile/tool.h"
#include "bench/user/compile/toolchain.h"
#include "core/embedded.h"
#include "core/files.h"
#include "sim/simulator.h"

#define PACKAGE "describe_script"

extern const Embedded numba_files[]; // of that package

static const double TIMEOUT_SECONDS = 120;

// The simulator's card, by Numba's names. A script sees the same one as a `main` does.
static const struct {
    const char *name;
    int value;
} ATTRIBUTES[] = {
    {"MULTIPROCESSOR_COUNT", SIM_MULTIPROCESSORS},
    {"WARP_SIZE", 32},
    {"MAX_THREADS_PER_BLOCK", SIM_BLOCK_THREADS},
    {"MAX_THREADS_PER_MULTIPROCESSOR", SIM_MULTIPROCESSOR_THREADS},
    {"MAX_THREADS_PER_MULTI_PROCESSOR", SIM_MULTIPROCESSOR_THREADS}, // as older releases spell it
    {"MAX_BLOCK_DIM_X", SIM_BLOCK_THREADS},
    {"MAX_BLOCK_DIM_Y", SIM_BLOCK_THREADS},
    {"MAX_BLOCK_DIM_Z", SIM_BLOCK_DEPTH},
    {"MAX_GRID_DIM_X", INT_MAX},
    {"MAX_GRID_DIM_Y", SIM_GRID_SIDE},
    {"MAX_GRID_DIM_Z", SIM_GRID_SIDE},
    {"MAX_REGISTERS_PER_BLOCK", SIM_REGISTERS},
    {"MAX_SHARED_MEMORY_PER_BLOCK", SIM_SHARED_BYTES},
};

bool is_script(const char *path) { return fnmatch("*.[pP][yY]", path, 0) == 0; }

static bool check_script(const Script *script, Error *error) {
    const char *path = script->file->path, *text = script->source->items[0].text;
    if (!strstr(text, "numba"))
        return fail(error, EXIT_USAGE,
                    "%s does not use Numba: gemmlab takes @cuda.jit kernels in Python, and CUDA C from PyCUDA or CuPy "
                    "once it is saved as a .cu file; it does not take Triton",
                    path);
    FOR_EACH (define, script->defines)
        if (define->tied)
            return fail(error, EXIT_USAGE, "a Python constant cannot follow the size or the block: give %s numbers",
                        define->name.text);
    return !script->file->extras.count ||
           fail(error, EXIT_USAGE, "--with is for C and CUDA: %s finds its modules beside it", path);
}

// The kernels are compiled for the simulator's card, and a newer one's driver takes their PTX.
static bool make_command(const Script *script, const char *path, CommandLine *line, Error *error) {
    const char *named = getenv("PYTHON");
    char *python = program_find(named ? named : "python3");
    if (!python) return fail(error, EXIT_MISSING, "a .py file needs Python: install python3, or name one in PYTHON");
    APPEND(line, python);
    command_add_all(line, (const char *const[]){"-B", "-m", PACKAGE, "--path", path, NULL});
    command_add(line, "--capability=%d",
                script->capability && script->capability < SIM_CAPABILITY ? script->capability : SIM_CAPABILITY);
    command_add(line, "--memory=%zu", (size_t)SIM_MEMORY_MIB << 20);
    for (size_t i = 0; i < COUNT(ATTRIBUTES); i++)
        command_add(line, "--attribute=%s=%d", ATTRIBUTES[i].name, ATTRIBUTES[i].value);
    if (script->file->entry) command_add(line, "--entry=%s", script->file->entry);
    if (script->type) command_add(line, "--type=%s", word_name(&type_words, script->type));
    char *arguments = new_string("%s", script->main.arguments ? script->main.arguments : "");
    for (char *rest = arguments, *word; (word = shell_next_word(&rest));) command_add(line, "--argument=%s", word);
    free(arguments);
    if (script->main.is_skipped) command_add(line, "--no-main");
    FOR_EACH (define, script->defines) command_add(line, "--define=%s=%s", define->name.text, define->value.text);
    command_add(line, "--");
    CommandLine nvcc = {0};
    const bool ok = start_stand_in_command(&nvcc, error);
    FOR_EACH (word, &nvcc) command_add(line, "%s", *word);
    lines_free(&nvcc);
    return ok;
}

static bool ask_python(const Script *script, const CommandLine *line, const char *folder, Supervisor *supervisor,
                       Error *error) {
    const String temporary = stringf("TMPDIR=%s", folder);
    const char *const settings[] = {temporary.text,   "CUDA_VISIBLE_DEVICES=", "NUMBA_ENABLE_CUDASIM",
                                    "MPLBACKEND=agg", "PYTHONSAFEPATH",        NULL};
    const Command command = {command_words(line), settings, folder};
    ToolResult run;
    const bool ok = tool_supervise(supervisor, command, TIMEOUT_SECONDS, SIZE_MAX, &run, error) &&
                    (!run.timed_out || fail(error, EXIT_USAGE, "the script is still busy after %.0f s: give --no-main",
                                            TIMEOUT_SECONDS)) &&
                    script_answer_read(script, line->items[0], run.output, error);
    free(run.output);
    return ok;
}

static bool write_into(const char *folder, const char *name, const char *text, Error *error) {
    char *path = new_string("%s/%s", folder, name);
    const bool ok = write_file(path, O_EXCL, 0600, text, error);
    free(path);
    return ok;
}

static bool write_package(const char *folder, Error *error) {
    char *package = new_string("%s/" PACKAGE, folder);
    bool ok = make_folder(package, error);
    for (const Embedded *file = numba_files; ok && file->name; file++)
        ok = write_into(package, basename(file->name), file->bytes, error);
    free(package);
    return ok;
}

bool script_translate(const Script *script, Supervisor *supervisor, Error *error) {
    const SourceFile *file = script->source->items;
    CommandLine line = {0};
    char *folder = NULL;
    const bool has_folder = check_script(script, error) && make_command(script, file->real_path, &line, error) &&
                            cache_make_scratch("run", &folder, error);
    const bool ok = has_folder && write_package(folder, error) && write_into(folder, "script", file->text, error) &&
                    ask_python(script, &line, folder, supervisor, error);
    if (has_folder) remove_folder(folder);
    free(folder);
    lines_free(&line);
    return ok;
}
