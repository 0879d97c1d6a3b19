// Errors, and waiting.
#include "sim/runtime/runtime.h"

static struct {
    uint64_t run;
    cudaError_t last, sticky;
} errors;

Simulator *gemmlab_simulator(void) {
    static Simulator *simulator;
    return simulator ? simulator : (simulator = sim_open());
}

cudaError_t runtime_result(cudaError_t status) {
    const uint64_t run = sim_runs(gemmlab_simulator());
    if (errors.run != run) errors.run = run, errors.last = errors.sticky = cudaSuccess;
    if (errors.sticky) status = errors.sticky;
    if (status) errors.last = status;
    return status;
}

cudaError_t runtime_wait(void) {
    static const cudaError_t by_fault[] = {[SIM_BAD_ADDRESS] = cudaErrorIllegalAddress,
                                           [SIM_MISALIGNED] = cudaErrorMisalignedAddress,
                                           [SIM_ASSERTION] = cudaErrorAssert,
                                           [SIM_TRAP] = cudaErrorLaunchFailure,
                                           [SIM_HANG] = cudaErrorLaunchTimeout};
    sim_note(gemmlab_simulator(), SIM_WAIT, NULL, NULL, 0, NULL);
    runtime_result(cudaSuccess);
    return runtime_result(errors.sticky = by_fault[sim_fault(gemmlab_simulator())]);
}

cudaError_t cudaPeekAtLastError(void) {
    runtime_result(cudaSuccess);
    return errors.last;
}

cudaError_t cudaGetLastError(void) {
    const cudaError_t last = cudaPeekAtLastError();
    errors.last = cudaSuccess;
    return last;
}

// Those that the stand-in gives, in cudart's words.
#define ERROR(name, text)                                                                                              \
    { name, #name, text }
static const struct {
    cudaError_t code;
    const char *name, *text;
} descriptions[] = {
    ERROR(cudaSuccess, "no error"),
    ERROR(cudaErrorInvalidValue, "invalid argument"),
    ERROR(cudaErrorMemoryAllocation, "out of memory"),
    ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    ERROR(cudaErrorLaunchTimeout, "the launch timed out and was terminated"),
    ERROR(cudaErrorAssert, "device-side assert triggered"),
    ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    ERROR(cudaErrorNotSupported, "operation not supported"),
};

static const char *describe(cudaError_t code, bool by_name) {
    for (size_t i = 0; i < sizeof descriptions / sizeof *descriptions; i++)
        if (descriptions[i].code == code) return by_name ? descriptions[i].name : descriptions[i].text;
    return "unrecognized error code";
}

const char *cudaGetErrorName(cudaError_t error) { return describe(error, true); }
const char *cudaGetErrorString(cudaError_t error) { return describe(error, false); }
