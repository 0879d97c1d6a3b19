#include "bench/user/compile/extras.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "core/command_line.h"
#include "core/hash.h"
#include "core/prefix.h"

static void note_text(Extras *extras, const char *text) {
    extras->fingerprint = mix(extras->fingerprint, hash_text(text));
}

// A library may be large, so its size and modification time are hashed instead of its contents.
static bool note_binary(Extras *extras, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    extras->fingerprint =
        mix(mix(mix(extras->fingerprint, status.st_size), status.st_mtim.tv_sec), status.st_mtim.tv_nsec);
    return true;
}

// The module is loaded from the cache's folder, so each -L also becomes an absolute -rpath.
static bool add_flag(Extras *extras, const char *flag, Error *error) {
    if (strchr("ILlD", flag[1]) && strlen(flag) <= 2)
        return fail(error, EXIT_USAGE,
                    "--with %s lacks its value: write them as one word, as in -lopenblas or -Iinclude", flag);
    const bool links = strchr("lL", flag[1]) || starts_with(flag, "-Wl,");
    command_add(links ? &extras->linked : &extras->flags, "%s", flag);
    if (flag[1] == 'I') command_add(&extras->folders, "%s", flag + 2);
    char *folder = flag[1] == 'L' ? realpath(flag + 2, NULL) : NULL;
    if (folder) command_add_all(&extras->linked, (const char *const[]){"-Xlinker", "-rpath", "-Xlinker", folder, NULL});
    free(folder);
    return true;
}

static bool add_file(Extras *extras, const char *path, Error *error) {
    if (fnmatch("*.@(o|a|so|so.*)", path, FNM_EXTMATCH) == 0) {
        char *real = realpath(path, NULL);
        const bool found = real && note_binary(extras, real);
        if (found) command_add(&extras->linked, "%s", real);
        free(real);
        return found || fail(error, EXIT_USAGE, "cannot read %s (%s): check the name", path, strerror(errno));
    }
    if (fnmatch("*.@(c|cc|cpp|cxx|cu)", path, FNM_EXTMATCH) != 0)
        return fail(error, EXIT_USAGE,
                    "--with takes a source file, an object, a library or a compiler's option, and not '%s': a header "
                    "needs only --with -IFOLDER",
                    path);
    command_add(&extras->linked, "%s", path);
    APPEND(&extras->sources, (Source){.folders = &extras->folders});
    Source *source = &extras->sources.items[extras->sources.count - 1];
    if (!source_read(source, path, error)) return false;
    FOR_EACH (file, source) note_text(extras, file->text);
    return true;
}

// Those that -l finds in the folders of -L. The system's own are taken not to change.
static void note_libraries(Extras *extras) {
    FOR_EACH (library, &extras->linked) {
        FOR_EACH (folder, &extras->linked) {
            if (strncmp(*library, "-l", 2) != 0 || strncmp(*folder, "-L", 2) != 0) continue;
            note_binary(extras, stringf("%s/lib%s.a", *folder + 2, *library + 2).text);
            note_binary(extras, stringf("%s/lib%s.so", *folder + 2, *library + 2).text);
        }
    }
}

// Files come before libraries, as a linker wants them, and after -I, which says where their headers are.
bool extras_read(Extras *extras, const char *const *arguments, size_t count, Error *error) {
    bool ok = true;
    for (size_t i = 0; i < count; i++) note_text(extras, arguments[i]);
    for (size_t i = 0; i < count && ok; i++)
        if (strncmp(arguments[i], "-I", 2) == 0) ok = add_flag(extras, arguments[i], error);
    for (size_t i = 0; i < count && ok; i++)
        if (*arguments[i] != '-') ok = add_file(extras, arguments[i], error);
    for (size_t i = 0; i < count && ok; i++)
        if (*arguments[i] == '-' && arguments[i][1] != 'I') ok = add_flag(extras, arguments[i], error);
    note_libraries(extras);
    return ok;
}

bool extras_contain(const Extras *extras, const char *text) {
    FOR_EACH (source, &extras->sources)
        if (strstr(source->items[0].text, text)) return true;
    return false;
}

void extras_write_names(FILE *out, const Extras *extras) {
    FOR_EACH (source, &extras->sources) {
        const Span code = tokens_span(&source->items[0].tokens);
        if (span_find(code, "main")) continue;
        for (const Token *token = code.begin; token < code.end; token++)
            if (token->kind == TOKEN_NAME) fprintf(out, " %.*s", (int)token->length, token->text);
    }
}

void extras_free(Extras *extras) {
    lines_free(&extras->flags);
    lines_free(&extras->linked);
    lines_free(&extras->folders);
    FOR_EACH (source, &extras->sources) source_free(source);
    free(extras->sources.items);
}
