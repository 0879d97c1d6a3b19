#include "cpu/topology.h"

#include <omp.h>

#include "core/list.h"
#include "core/string_set.h"

typedef struct {
    char text[256];
} Line;

// The first line of a file under /sys/devices/system/cpu/cpuN, or "".
static Line cpu_attribute(int cpu, const char *folder, const char *name) {
    Line line = {""};
    char *path = new_string("/sys/devices/system/cpu/cpu%d/%s/%s", cpu, folder, name);
    FILE *file = fopen(path, "re");
    if (file && !fgets(line.text, sizeof line.text, file)) line.text[0] = '\0';
    if (file) fclose(file);
    free(path);
    return line;
}

cpu_set_t allowed_cpus(void) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        int *cpus = allocate(count, sizeof *cpus);
        omp_get_place_proc_ids(place, cpus);
        for (int i = 0; i < count; i++) CPU_SET(cpus[i], &allowed);
        free(cpus);
    }
    return allowed;
}

int cpus_by_core(int cpus[CPU_SETSIZE]) {
    cpu_set_t remaining = allowed_cpus();
    int count = 0;
    while (CPU_COUNT(&remaining) > 0) {
        StringSet cores = {0}; // those used in this round, each named by its list of CPUs
        for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
            if (!CPU_ISSET(cpu, &remaining)) continue;
            const Line core = cpu_attribute(cpu, "topology", "thread_siblings_list");
            if (string_set_has(&cores, core.text)) continue;
            if (*core.text) string_set_add(&cores, core.text);
            cpus[count++] = cpu;
            CPU_CLR(cpu, &remaining);
        }
        string_set_free(&cores);
    }
    return count;
}

size_t cache_bytes(void) {
    static const char *const levels[] = {"cache/index2", "cache/index3"};
    const cpu_set_t allowed = allowed_cpus();
    size_t total = 0;
    for (size_t level = 0; level < COUNT(levels); level++) {
        StringSet counted = {0};
        for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
            if (!CPU_ISSET(cpu, &allowed)) continue;
            const Line sharers = cpu_attribute(cpu, levels[level], "shared_cpu_list");
            if (string_set_has(&counted, sharers.text)) continue;
            string_set_add(&counted, sharers.text);
            total += 1024 * strtoul(cpu_attribute(cpu, levels[level], "size").text, NULL, 10); // as in "32768K"
        }
        string_set_free(&counted);
    }
    return total;
}
