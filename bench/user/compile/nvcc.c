#include "bench/user/compile/nvcc.h"

#include <fcntl.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "bench/user/compile/tool.h"
#include "build_facts.h"
#include "core/embedded.h"
#include "core/files.h"
#include "core/module_path.h"
#include "core/process.h"

extern const Embedded glibc_header[]; // tools/include/bits/mathcalls.h

static bool start_with(CommandLine *line, const char *program, const char *flags) {
    char *nvcc = program && *program ? program_find(program) : NULL;
    if (!nvcc) return false;
    APPEND(line, nvcc);
    for (size_t length; (length = strcspn(flags, "\t")); flags += length + (flags[length] != '\0'))
        command_add(line, "%.*s", (int)length, flags);
    return true;
}

// The nvcc that built the program is preferred, since the build may have found the one on PATH unsuitable.
bool nvcc_start(CommandLine *line, Error *error) {
    const char *named = getenv("CUDACXX");
    if (named && *named && strcmp(named, BUILD_NVCC) != 0)
        return start_with(line, named, "") ||
               fail(error, EXIT_MISSING, "CUDACXX names %s, which was not found: correct it or unset it", named);
    char *copy = module_path("cuda/bin/nvcc"); // of a toolkit that was in .venv
    const bool found = start_with(line, BUILD_NVCC, BUILD_NVCC_FLAGS) || start_with(line, copy, BUILD_NVCC_FLAGS) ||
                       start_with(line, "nvcc", "") || start_with(line, BUILD_SOURCE "/.venv/cuda/bin/nvcc", "") ||
                       start_with(line, "/usr/local/cuda/bin/nvcc", "");
    free(copy);
    return found || fail(error, EXIT_MISSING,
                         "a .cu file needs nvcc: `%s/bootstrap cuda` gets it without root, or put a toolkit's on PATH",
                         BUILD_SOURCE);
}

bool nvcc_add_architecture(CommandLine *line, int capability, Error *error) {
    char *list = tool_query((const char *const[]){line->items[0], "--list-gpu-arch", NULL});
    int nearest = 0;
    const bool has_list = strstr(list, "compute_");
    for (const char *name = list; (name = strstr(name, "compute_"));) {
        const int known = (int)strtol(name += strlen("compute_"), NULL, 10);
        if (known <= capability && known > nearest) nearest = known;
    }
    free(list);
    if (!has_list) nearest = capability; // the compilation then shows what is wrong with this nvcc
    if (!nearest)
        return fail(error, EXIT_MISSING,
                    "%s has no code for compute capability %d.%d: name an older toolkit's nvcc in CUDACXX, or check "
                    "with --device sim",
                    line->items[0], capability / 10, capability % 10);
    command_add(line, "-gencode=arch=compute_%d,code=%s_%d", nearest, nearest == capability ? "sm" : "compute",
                nearest);
    return true;
}

// nvcc's TOP has `include`. Beside that is `lib64` in NVIDIA's layout, and `lib` in conda's and PyPI's.
ToolkitFolders nvcc_folders(const CommandLine *line) {
    static const char sign[] = "#$ TOP=";
    CommandLine asking = {0};
    FOR_EACH (word, line) command_add(&asking, "%s", *word);
    command_add_all(&asking, (const char *const[]){"--dryrun", "-c", "none.cu", NULL});
    char *steps = tool_query(command_words(&asking)), *top = strstr(steps, sign);
    ToolkitFolders folders = {{""}, {""}};
    if (top) {
        top += strlen(sign);
        top[strcspn(top, "\n")] = '\0';
        folders = (ToolkitFolders){stringf("%s/include", top), stringf("%s/lib64", top)};
        if (access(folders.libraries.text, F_OK) != 0) folders.libraries = stringf("%s/lib", top);
    }
    free(steps);
    lines_free(&asking);
    return folders;
}

// PyPI's toolkit has its libraries only under their versioned names.
String toolkit_library_flag(const ToolkitFolders *folders, const char *name) {
    String flag = stringf("-l%s", name);
    glob_t found = {0};
    if (*folders->libraries.text &&
        glob(stringf("%s/lib%s.so*", folders->libraries.text, name).text, 0, NULL, &found) == 0)
        flag = stringf("-l:%s", strrchr(found.gl_pathv[0], '/') + 1);
    globfree(&found);
    return flag;
}

bool nvcc_add_headers(CommandLine *line, const char *folder, Error *error) {
    char *bits = new_string("%s/system/bits", folder), *path = new_string("%s/system/%s", folder, glibc_header->name);
    const bool ok = make_folder(bits, error) && write_file(path, O_EXCL, 0600, glibc_header->bytes, error);
    command_add(line, "-I%s/system", folder);
    free(path);
    free(bits);
    return ok;
}
