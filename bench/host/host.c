#include "bench/host/host.h"

#include <omp.h>
#include <stdbool.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "bench/host/hybrid_cpu.h"
#include "bench/host/parallel_for.h"
#include "core/list.h"
#include "core/prefix.h"
#include "cpu/topology.h"

// Leaves `name` as it is where the kernel gives none, as on many Arm machines.
static void read_cpu_name(char *name, size_t size) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file) return;
    char line[256], found[128];
    while (fgets(line, sizeof line, file)) {
        if (sscanf(line, "model name : %127[^\n]", found) != 1) continue;
        for (size_t length = strlen(found); length > 0 && found[length - 1] == ' '; length--) found[length - 1] = '\0';
        snprintf(name, size, "%s", found);
        break;
    }
    fclose(file);
}

static bool can_change_results(const char *setting) {
    static const char *const prefixes[] = {
        "OMP_",         "GOMP_",        "OPENBLAS_",    "CUBLAS_",     "NVIDIA_TF32_OVERRIDE=", "CUDA_VISIBLE_",
        "CUDA_DEVICE_", "CUDA_LAUNCH_", "CUDA_MODULE_", "CUDA_FORCE_", "CUDA_MPS_ACTIVE_",      "GEMMLAB_PLUGIN=",
    };
    for (size_t i = 0; i < COUNT(prefixes); i++)
        if (starts_with(setting, prefixes[i])) return true;
    return false;
}

static int alphabetically(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void list_environment(char *text, size_t size) {
    LIST(const char *) settings = {0};
    for (char **setting = environ; *setting; setting++)
        if (can_change_results(*setting)) APPEND(&settings, *setting);
    if (settings.count) qsort(settings.items, settings.count, sizeof *settings.items, alphabetically);
    for (size_t i = 0; i < settings.count; i++) append_text(text, size, "%s%s", i ? " " : "", settings.items[i]);
    free(settings.items);
}

Host host_describe(void) {
    const ThreadTeam team = available_threads();
    Host host = {.cores = team.size, .is_hybrid = cpus_are_hybrid("", &team.cpus), .cache_bytes = cache_bytes()};
    if (omp_get_max_threads() < host.cores) host.cores = omp_get_max_threads(); // OMP_NUM_THREADS
    struct utsname system = {0};
    uname(&system);
    const char *chosen = getenv(HOST_VARIABLE);
    snprintf(host.name, sizeof host.name, "%s", chosen && *chosen ? chosen : system.nodename);
    snprintf(host.cpu, sizeof host.cpu, "%s", system.machine);
    read_cpu_name(host.cpu, sizeof host.cpu);
    list_environment(host.environment, sizeof host.environment);
    return host;
}
