#include "bench/host/hybrid_cpu.h"

#include <math.h>

#include "core/files.h"
#include "core/list.h"

// Cores of one kind differ too, since the best of them may boost higher, but by less than this.
static const double SLOW_SHARE = 0.75;

enum { LONGEST_FILE = 4096 };

// A file under /sys/devices, or NULL. The caller frees it.
static char *read_attribute(const char *root, const char *name) {
    char *path = new_string("%s/sys/devices/%s", root, name), *text = NULL;
    const bool ok = read_file(path, LONGEST_FILE, &text, &(size_t){0});
    free(path);
    if (ok) return text;
    free(text);
    return NULL;
}

// Linux lists an Intel CPU's E-cores, as in "12-19" or "4,6-7".
static bool has_some_e_cores(const char *root, const cpu_set_t *cpus) {
    char *list = read_attribute(root, "cpu_atom/cpus");
    int count = 0;
    for (char *rest = list; rest && *rest >= '0' && *rest <= '9'; rest += *rest == ',') {
        const long first = strtol(rest, &rest, 10), last = *rest == '-' ? strtol(rest + 1, &rest, 10) : first;
        for (long cpu = first; cpu <= last && cpu < CPU_SETSIZE; cpu++) count += CPU_ISSET(cpu, cpus) != 0;
    }
    free(list);
    return count > 0 && count < CPU_COUNT(cpus);
}

static bool speeds_differ(const char *root, const cpu_set_t *cpus, const char *measure) {
    double slowest = INFINITY, fastest = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, cpus)) continue;
        char *name = new_string("system/cpu/cpu%d/%s", cpu, measure), *text = read_attribute(root, name);
        const double speed = text ? strtod(text, NULL) : 0;
        if (speed > 0) slowest = fmin(slowest, speed), fastest = fmax(fastest, speed);
        free(text);
        free(name);
    }
    return slowest < SLOW_SHARE * fastest;
}

bool cpus_are_hybrid(const char *root, const cpu_set_t *cpus) {
    return has_some_e_cores(root, cpus) || speeds_differ(root, cpus, "cpu_capacity") ||
           speeds_differ(root, cpus, "cpufreq/cpuinfo_max_freq");
}
