#include "bench/user/compile/cache.h"

#include <sys/stat.h>
#include <unistd.h>

#include "core/files.h"
#include "core/list.h"
#include "core/string_value.h"

// Code is loaded from this folder and anyone can write to /tmp, so we must own it and nobody else may have access.
static bool make_private(const char *folder) {
    struct stat status;
    mkdir(folder, 0700);
    return lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid() &&
           (status.st_mode & 0077) == 0;
}

static char *find_folder(Error *error) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char *folder = cache && *cache == '/' ? new_string("%s/gemmlab", cache)
                   : home && *home == '/' ? new_string("%s/.cache/gemmlab", home)
                                          : NULL;
    if (folder && make_folder(folder, error)) return folder;
    free(folder);
    folder = new_string("/tmp/gemmlab-%u", (unsigned)getuid());
    if (make_private(folder)) return folder;
    free(folder);
    return NULL;
}

bool cache_path(const char *name, char **path, Error *error) {
    char *folder = find_folder(error);
    *path = folder ? new_string("%s/%s", folder, name) : NULL;
    free(folder);
    return *path ||
           fail(error, EXIT_INTERNAL, "there is nowhere to keep compiled kernels: set XDG_CACHE_HOME to a folder");
}

bool cache_make_scratch(const char *prefix, char **folder, Error *error) {
    if (!cache_path(stringf("%s-XXXXXX", prefix).text, folder, error)) return false;
    if (mkdtemp(*folder)) return true;
    fail_to_write(*folder, error);
    free(*folder);
    *folder = NULL;
    return false;
}
