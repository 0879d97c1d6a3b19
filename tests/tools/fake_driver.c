// A stand-in for libcuda.so.1 that only describes itself. FAKE_DRIVER is its CUDA version and then its cards'
// capabilities, as in "12020 61 86". FAKE_DRIVER_ERROR, if it is set, is what cuInit returns.
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { SUCCESS = 0, INVALID_VALUE = 1, NO_DEVICE = 100, DRIVER_MISMATCH = 803 };
enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

// 0 past the last.
static int number(int index) {
    char *rest = getenv("FAKE_DRIVER");
    long value = 0;
    for (int i = 0; rest && i <= index; i++) value = strtol(rest, &rest, 10);
    return (int)value;
}

int cuDriverGetVersion(int *version) { return *version = number(0), SUCCESS; }
int cuDeviceGet(int *device, int index) { return *device = index, SUCCESS; }

int cuInit(unsigned flags) {
    (void)flags;
    const char *error = getenv("FAKE_DRIVER_ERROR");
    return error ? (int)strtol(error, NULL, 10) : number(1) ? SUCCESS : NO_DEVICE;
}

int cuGetErrorString(int error, const char **text) {
    *text = error == DRIVER_MISMATCH ? "system has unsupported display driver / cuda driver combination" : NULL;
    return *text ? SUCCESS : INVALID_VALUE;
}

int cuDeviceGetCount(int *count) {
    for (*count = 0; number(1 + *count);) ++*count;
    return SUCCESS;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    const int capability = number(1 + device);
    *value = attribute == CAPABILITY_MAJOR ? capability / 10 : attribute == CAPABILITY_MINOR ? capability % 10 : 0;
    return SUCCESS;
}
