// A stand-in for NVML whose one GPU is shared with two other processes, and is throttled on the second reading only.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { SUCCESS = 0, NOT_FOUND = 6, INSUFFICIENT_SIZE = 7, IDLE = 0x1, POWER_CAP = 0x4, THERMAL = 0x40 };

static unsigned readings;

int nvmlInit_v2(void) { return SUCCESS; }
int nvmlShutdown(void) { return SUCCESS; }
int nvmlSystemGetDriverVersion(char *version, unsigned size) { return snprintf(version, size, "1.2.3"), SUCCESS; }

int nvmlDeviceGetHandleByUUID(const char *uuid, void **device) {
    *device = &readings;
    return strcmp(uuid, "GPU-known") == 0 ? SUCCESS : NOT_FOUND;
}

int nvmlDeviceGetClockInfo(void *device, int which, unsigned *mhz) {
    (void)which;
    *mhz = ++*(unsigned *)device == 2 ? 1400 : 1900;
    return SUCCESS;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *reasons) {
    *reasons = *(unsigned *)device == 2 ? POWER_CAP | THERMAL : IDLE;
    return SUCCESS;
}

int nvmlDeviceGetCurrPcieLinkGeneration(void *device, unsigned *generation) {
    return (void)device, *generation = 3, SUCCESS;
}
int nvmlDeviceGetCurrPcieLinkWidth(void *device, unsigned *lanes) { return (void)device, *lanes = 8, SUCCESS; }

int nvmlDeviceGetComputeRunningProcesses(void *device, unsigned *count, void *details) {
    (void)device, (void)details;
    *count = 3;
    return INSUFFICIENT_SIZE;
}

// FAKE_DESKTOP is "browser" for a graphics process, or "display" for a display whose processes cannot be seen.
static int desktop_is(const char *kind) {
    const char *desktop = getenv("FAKE_DESKTOP");
    return desktop && strcmp(desktop, kind) == 0;
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(void *device, unsigned *count, void *details) {
    (void)device, (void)details;
    *count = desktop_is("browser");
    return *count ? INSUFFICIENT_SIZE : SUCCESS;
}

int nvmlDeviceGetDisplayActive(void *device, int *is_active) {
    return (void)device, *is_active = desktop_is("display"), SUCCESS;
}
