#include "bench/worker/device/nvml.h"

#include "core/dynamic.h"
#include "core/list.h"

enum { NVML_SUCCESS = 0, NVML_INSUFFICIENT_SIZE = 7, NVML_CLOCK_SM = 1 };

struct Nvml {
    void *device;
    int (*shut_down)(void);
    int (*driver_version)(char *version, unsigned size);
    int (*clock)(void *device, int which, unsigned *mhz);
    int (*throttle_reasons)(void *device, unsigned long long *reasons);
    int (*link_generation)(void *device, unsigned *generation);
    int (*link_width)(void *device, unsigned *lanes);
    int (*processes)(void *device, unsigned *count, void *details);          // may be NULL
    int (*graphics_processes)(void *device, unsigned *count, void *details); // may be NULL
    int (*display_active)(void *device, int *is_active);                     // may be NULL
    int (*energy)(void *device, unsigned long long *millijoules);            // may be NULL
};

// The reasons that mean the GPU wanted to go faster and could not. Being idle, or held to a set clock, does not.
static const struct {
    unsigned long long mask;
    const char *code;
} throttles[] = {{0x4 | 0x80, "power"}, {0x20 | 0x40, "heat"}, {0x8, "hardware"}};

static bool load_functions(void *file, Nvml *nvml) {
    load_function(file, "nvmlDeviceGetTotalEnergyConsumption", &nvml->energy);
    if (!load_function(file, "nvmlDeviceGetComputeRunningProcesses_v3", &nvml->processes))
        load_function(file, "nvmlDeviceGetComputeRunningProcesses", &nvml->processes);
    if (!load_function(file, "nvmlDeviceGetGraphicsRunningProcesses_v3", &nvml->graphics_processes))
        load_function(file, "nvmlDeviceGetGraphicsRunningProcesses", &nvml->graphics_processes);
    load_function(file, "nvmlDeviceGetDisplayActive", &nvml->display_active);
    return load_function(file, "nvmlShutdown", &nvml->shut_down) &&
           load_function(file, "nvmlSystemGetDriverVersion", &nvml->driver_version) &&
           load_function(file, "nvmlDeviceGetClockInfo", &nvml->clock) &&
           (load_function(file, "nvmlDeviceGetCurrentClocksEventReasons", &nvml->throttle_reasons) ||
            load_function(file, "nvmlDeviceGetCurrentClocksThrottleReasons", &nvml->throttle_reasons)) &&
           load_function(file, "nvmlDeviceGetCurrPcieLinkGeneration", &nvml->link_generation) &&
           load_function(file, "nvmlDeviceGetCurrPcieLinkWidth", &nvml->link_width);
}

Nvml *nvml_open(const char *uuid) {
    void *file = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    if (!file) file = dlopen("/usr/lib/wsl/lib/libnvidia-ml.so.1", RTLD_NOW);
    int (*start)(void) = NULL, (*find)(const char *uuid, void **device) = NULL;
    Nvml nvml = {0};
    if (!file || !load_functions(file, &nvml) || !load_function(file, "nvmlInit_v2", &start) ||
        !load_function(file, "nvmlDeviceGetHandleByUUID", &find) || start() != NVML_SUCCESS)
        return NULL;
    if (find(uuid, &nvml.device) == NVML_SUCCESS) return memcpy(allocate(1, sizeof nvml), &nvml, sizeof nvml);
    nvml.shut_down();
    return NULL;
}

void nvml_close(Nvml *nvml) {
    if (nvml) nvml->shut_down();
    free(nvml);
}

bool nvml_driver_version(const Nvml *nvml, char *version, unsigned size) {
    return nvml->driver_version(version, size) == NVML_SUCCESS;
}

// A desktop or a browser is not among the compute processes. Where a container hides processes, the display still
// shows.
static bool has_desktop(const Nvml *nvml) {
    unsigned count = 0;
    int is_active = 0;
    if (nvml->graphics_processes && nvml->graphics_processes(nvml->device, &count, NULL) == NVML_INSUFFICIENT_SIZE)
        return count > 0;
    return nvml->display_active && nvml->display_active(nvml->device, &is_active) == NVML_SUCCESS && is_active;
}

// What does not change within a point, and is slower to ask for.
static void observe_once(const Nvml *nvml, Telemetry *telemetry) {
    unsigned generation = 0, lanes = 0, processes = 0;
    if (nvml->link_generation(nvml->device, &generation) == NVML_SUCCESS &&
        nvml->link_width(nvml->device, &lanes) == NVML_SUCCESS)
        snprintf(telemetry->pcie, sizeof telemetry->pcie, "gen%u x%u", generation, lanes);
    // Given no room for details, it reports how many there are. One is this process.
    if (nvml->processes && nvml->processes(nvml->device, &processes, NULL) == NVML_INSUFFICIENT_SIZE && processes > 0)
        telemetry->other_processes = processes - 1;
    telemetry->has_desktop = has_desktop(nvml);
}

void nvml_observe(const Nvml *nvml, Telemetry *telemetry) {
    unsigned mhz = 0;
    if (nvml->clock(nvml->device, NVML_CLOCK_SM, &mhz) != NVML_SUCCESS) return;
    if (!telemetry->known) observe_once(nvml, telemetry);
    if (!telemetry->known || mhz < telemetry->clock_mhz) telemetry->clock_mhz = mhz;
    telemetry->known = true;

    unsigned long long reasons = 0;
    if (nvml->throttle_reasons(nvml->device, &reasons) != NVML_SUCCESS) return;
    for (size_t i = 0; i < COUNT(throttles); i++)
        if ((reasons & throttles[i].mask) && !strstr(telemetry->throttle, throttles[i].code))
            append_text(telemetry->throttle, sizeof telemetry->throttle, "%s%s", *telemetry->throttle ? " " : "",
                        throttles[i].code);
}

bool nvml_energy(const Nvml *nvml, double *joules) {
    unsigned long long millijoules = 0;
    if (!nvml->energy || nvml->energy(nvml->device, &millijoules) != NVML_SUCCESS) return false;
    *joules = 1e-3 * (double)millijoules;
    return true;
}
