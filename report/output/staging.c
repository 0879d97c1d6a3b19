#include "report/output/staging.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/files.h"
#include "core/hash.h"
#include "core/list.h"
#include "core/string_set.h"

#define MANIFEST ".gemmlab-files"

static bool exists(const char *path) {
    struct stat facts;
    return lstat(path, &facts) == 0;
}

// A line of the manifest: the file's hash, a space and its name. The caller frees it.
static char *signature(const char *folder, const char *name) {
    char *path = new_string("%s/%s", folder, name);
    struct stat facts;
    FILE *file = lstat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rbe") : NULL;
    uint64_t sum = file ? HASH_START : 0;
    for (int byte; file && (byte = getc_unlocked(file)) != EOF;) sum = hash_byte(sum, (unsigned char)byte);
    if (file) fclose(file);
    free(path);
    return new_string("%016" PRIx64 " %s", sum, name);
}

enum { NAME_OFFSET = 17 };

static void list_folder(Lines *names, const char *folder, const char *prefix) {
    char *path = new_string("%s/%s", folder, prefix);
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (*entries[i]->d_name != '.' && strcmp(entries[i]->d_name, "charts") != 0)
            APPEND(names, new_string("%s%s", prefix, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    free(path);
}

static Lines list_staged(const Staging *staging) {
    Lines names = {0};
    list_folder(&names, staging->folder, "charts/");
    list_folder(&names, staging->folder, "");
    return names;
}

void staging_remove(const Staging *staging, const char *name) {
    char *path = new_string("%s/%s", staging->folder, name);
    remove(path);
    free(path);
}

static void discard(const Staging *staging) {
    struct stat facts;
    if (lstat(staging->folder, &facts) != 0 || !S_ISDIR(facts.st_mode)) return;
    Lines names = list_staged(staging);
    for (size_t i = 0; i < names.count; i++) staging_remove(staging, names.items[i]);
    staging_remove(staging, "charts");
    rmdir(staging->folder);
    lines_free(&names);
}

static bool make_charts_folder(const char *folder, Error *error) {
    char *path = new_string("%s/charts", folder);
    const bool ok = make_folder(path, error);
    free(path);
    return ok;
}

bool staging_open(Staging *staging, const char *destination, Error *error) {
    *staging = (Staging){destination, new_string("%s/.gemmlab-draft", destination), -1};
    if (!make_folder(destination, error)) return false;
    staging->lock = open(destination, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(staging->lock, LOCK_EX); // some network disks have no locks, which is no reason to refuse
    discard(staging);              // one that was interrupted
    return (mkdir(staging->folder, 0777) == 0 || fail_to_write(staging->folder, error)) &&
           make_charts_folder(staging->folder, error);
}

static bool write_text(const char *folder, const char *name, int flags, const char *text, Error *error) {
    char *path = new_string("%s/%s", folder, name);
    const bool ok = write_file(path, flags, 0666, text, error);
    free(path);
    return ok;
}

bool staging_write(const Staging *staging, const char *name, const char *text, Error *error) {
    return write_text(staging->folder, name, O_TRUNC, text, error);
}

bool staging_write_bytes(const Staging *staging, const char *name, const void *bytes, size_t size, Error *error) {
    char *path = new_string("%s/%s", staging->folder, name);
    FILE *file = fopen(path, "wbe");
    const bool written = file && fwrite(bytes, 1, size, file) == size;
    const bool ok = (file && fclose(file) == 0 && written) || fail_to_write(path, error);
    free(path);
    return ok;
}

// What earlier studies wrote.
typedef struct {
    StringSet signatures, names;
} Manifest;

static Manifest read_manifest(const char *folder) {
    Manifest manifest = {0};
    char *path = new_string("%s/" MANIFEST, folder), *line = NULL;
    FILE *file = fopen(path, "re");
    for (size_t size = 0; file && getline(&line, &size, file) >= 0;) {
        line[strcspn(line, "\r\n")] = '\0';
        if (strlen(line) <= NAME_OFFSET || strstr(line, "..")) continue;
        string_set_add(&manifest.signatures, line);
        string_set_add(&manifest.names, line + NAME_OFFSET);
    }
    if (file) fclose(file);
    free(line);
    free(path);
    return manifest;
}

static bool is_untouched(const Manifest *manifest, const char *folder, const char *name) {
    char *now = signature(folder, name);
    const bool untouched = string_set_has(&manifest->signatures, now);
    free(now);
    return untouched;
}

static bool check_way_is_clear(const char *destination, const Manifest *old, const char *name, Error *error) {
    char *path = new_string("%s/%s", destination, name);
    const bool ok = !exists(path) || string_set_has(&old->names, name) ||
                    fail(error, EXIT_USAGE, "%s was not written by gemmlab: move it, or choose another --report", path);
    free(path);
    return ok;
}

static void manifest_free(Manifest *manifest) {
    string_set_free(&manifest->signatures);
    string_set_free(&manifest->names);
}

bool staging_check_names(const char *destination, const char *const *names, Error *error) {
    Manifest old = read_manifest(destination);
    bool ok = make_folder(destination, error);
    for (; ok && *names; names++) ok = check_way_is_clear(destination, &old, *names, error);
    manifest_free(&old);
    return ok;
}

static bool keep_edited(const char *path, Error *error) {
    const char *extension = strrchr(path, '.');
    char *kept = NULL;
    for (int number = 1; !kept || exists(kept); number++) {
        free(kept);
        kept = new_string("%.*s.edited-%d%s", (int)(extension - path), path, number, extension);
    }
    const bool ok = rename(path, kept) == 0 || fail_to_write(kept, error);
    if (ok) say(error->language, "%s was edited, and is kept as %s", path, kept);
    free(kept);
    return ok;
}

static bool move_into_place(const Staging *staging, const Manifest *old, const char *name, Error *error) {
    char *from = new_string("%s/%s", staging->folder, name), *to = new_string("%s/%s", staging->destination, name);
    const bool ok = (!exists(to) || is_untouched(old, staging->destination, name) || keep_edited(to, error)) &&
                    (rename(from, to) == 0 || fail_to_write(to, error));
    free(from);
    free(to);
    return ok;
}

// An edited file that this study doesn't replace stays where it is, and stays listed, since a later study may.
static void remove_stale(const Staging *staging, const Manifest *old, const StringSet *fresh, FILE *manifest) {
    for (size_t i = 0; i < old->signatures.capacity; i++) {
        const char *line = old->signatures.slots[i];
        if (!line || string_set_has(fresh, line + NAME_OFFSET)) continue;
        char *path = new_string("%s/%s", staging->destination, line + NAME_OFFSET);
        if (is_untouched(old, staging->destination, line + NAME_OFFSET)) unlink(path);
        if (exists(path)) fprintf(manifest, "%s\n", line);
        free(path);
    }
}

bool staging_publish(const Staging *staging, Error *error) {
    Manifest old = read_manifest(staging->destination);
    Lines names = list_staged(staging);
    StringSet fresh = {0};
    TextBuffer buffer;
    FILE *manifest = text_open(&buffer);
    bool ok = true;
    for (size_t i = 0; ok && i < names.count; i++) {
        char *line = signature(staging->folder, string_set_add(&fresh, names.items[i]));
        fprintf(manifest, "%s\n", line);
        free(line);
        ok = check_way_is_clear(staging->destination, &old, names.items[i], error);
    }
    // While files are moving, the manifest lists both studies, so that the files of both are still known as ours after
    // an interruption.
    fflush(manifest);
    ok = ok && make_charts_folder(staging->destination, error) &&
         write_text(staging->destination, MANIFEST, O_APPEND, buffer.text, error);
    for (size_t i = 0; ok && i < names.count; i++) ok = move_into_place(staging, &old, names.items[i], error);
    if (ok) remove_stale(staging, &old, &fresh, manifest);
    char *text = text_close(&buffer);
    ok = ok && write_text(staging->destination, MANIFEST, O_TRUNC, text, error);
    free(text);
    string_set_free(&fresh);
    manifest_free(&old);
    lines_free(&names);
    return ok;
}

void staging_close(Staging *staging) {
    discard(staging);
    if (staging->lock >= 0) close(staging->lock);
    free(staging->folder);
}
