#include "bench/host/quota.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "core/list.h"
#include "core/prefix.h"

// The `skip`-th number after `key`, on the first line of a file that starts with that key; NAN if there is none.
static double read_number(const char *folder, const char *name, const char *key, int skip) {
    char *path = new_string("%s/%s", folder, name), line[256];
    FILE *file = fopen(path, "re");
    free(path);
    if (!file) return NAN;
    double number = NAN;
    while (isnan(number) && fgets(line, sizeof line, file)) {
        char *start = NULL, *end = after_prefix(line, key);
        if (!end) continue;
        for (int i = 0; i <= skip; i++) number = strtod(start = end, &end);
        if (start == end) number = NAN; // as in "max"
    }
    fclose(file);
    return number;
}

// Both versions of cgroups are tried in each folder. fmin ignores the NAN of the one that is not there.
static double cpus_allowed(const char *folder) {
    const double v2 = read_number(folder, "cpu.max", "", 0) / read_number(folder, "cpu.max", "", 1);
    const double v1 = read_number(folder, "cpu.cfs_quota_us", "", 0) / read_number(folder, "cpu.cfs_period_us", "", 0);
    return v1 > 0 ? v1 : v2;
}

// A group's usage counts cached files, which the kernel drops before it kills anything.
static double bytes_allowed(const char *folder) {
    const double v2 = read_number(folder, "memory.max", "", 0) - read_number(folder, "memory.current", "", 0) +
                      read_number(folder, "memory.stat", "inactive_file ", 0) +
                      read_number(folder, "memory.stat", "active_file ", 0);
    const double v1 = read_number(folder, "memory.limit_in_bytes", "", 0) -
                      read_number(folder, "memory.usage_in_bytes", "", 0) +
                      read_number(folder, "memory.stat", "total_inactive_file ", 0) +
                      read_number(folder, "memory.stat", "total_active_file ", 0);
    return fmin(v1, v2);
}

// The least that `allowed` gives for any group of this process, or any group above one.
static double tightest(const char *root, double (*allowed)(const char *folder)) {
    char *path = new_string("%s/proc/self/cgroup", root), line[PATH_MAX];
    FILE *file = fopen(path, "re");
    free(path);
    if (!file) return INFINITY;
    double least = INFINITY;
    while (fgets(line, sizeof line, file)) { // "4:memory:/a/b" in version 1, "0::/a/b" in version 2
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        for (bool more = group != NULL; more;) {
            char *folder = new_string("%s/sys/fs/cgroup/%s%s", root, controllers, group), *slash = strrchr(group, '/');
            least = fmin(least, allowed(folder));
            free(folder);
            more = slash != NULL;
            if (more) *slash = '\0';
        }
    }
    fclose(file);
    return least;
}

int cpu_quota(const char *root) { return (int)fmax(1, fmin(tightest(root, cpus_allowed), INT_MAX)); }

size_t memory_available(const char *root) {
    const double system = 1024 * read_number(root, "proc/meminfo", "MemAvailable:", 0);
    return (size_t)fmax(0, fmin(fmin(system, tightest(root, bytes_allowed)), 0x1p62));
}

size_t stack_bytes_used(void) { return (size_t)(1024 * read_number("", "proc/self/status", "VmStk:", 0)); }
