#include "core/module_path.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "build_facts.h"
#include "core/list.h"

char *module_path(const char *name) {
    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", folder)) return NULL;
    *strrchr(folder, '/') = '\0';
    static const char *const places[] = {".", BUILD_MODULE_FOLDER};
    for (size_t i = 0; i < COUNT(places); i++) {
        char *path = new_string("%s/%s/%s", folder, places[i], name);
        if (access(path, F_OK) == 0) return path;
        free(path);
    }
    return NULL;
}
