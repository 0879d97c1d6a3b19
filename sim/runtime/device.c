// The one device, and its properties.
#include <limits.h>
#include <string.h>

#include "sim/runtime/runtime.h"

static const struct cudaDeviceProp properties = {
    .name = "gemmlab simulator",
    .major = SIM_CAPABILITY / 10,
    .minor = SIM_CAPABILITY % 10,
    .multiProcessorCount = SIM_MULTIPROCESSORS,
    .warpSize = 32,
    .maxThreadsPerBlock = SIM_BLOCK_THREADS,
    .maxThreadsDim = {SIM_BLOCK_THREADS, SIM_BLOCK_THREADS, SIM_BLOCK_DEPTH},
    .maxGridSize = {INT_MAX, SIM_GRID_SIDE, SIM_GRID_SIDE},
    .maxThreadsPerMultiProcessor = SIM_MULTIPROCESSOR_THREADS,
    .maxBlocksPerMultiProcessor = SIM_MULTIPROCESSOR_BLOCKS,
    .regsPerBlock = SIM_REGISTERS,
    .regsPerMultiprocessor = SIM_REGISTERS,
    .sharedMemPerBlock = SIM_SHARED_BYTES,
    .sharedMemPerBlockOptin = SIM_SHARED_BYTES_OPT_IN,
    .reservedSharedMemPerBlock = SIM_SHARED_BYTES_RESERVED,
    .sharedMemPerMultiprocessor = SIM_SHARED_BYTES_OPT_IN + SIM_SHARED_BYTES_RESERVED,
    .totalGlobalMem = (size_t)SIM_MEMORY_MIB << 20,
    .totalConstMem = 64 << 10,
    .l2CacheSize = 40 << 20,
    .memoryBusWidth = 5120,
    .memPitch = INT_MAX,
    .textureAlignment = 512,
    .canMapHostMemory = 1,
    .concurrentKernels = 1,
    .asyncEngineCount = 1,
    .unifiedAddressing = 1,
    .managedMemory = 1,
    .concurrentManagedAccess = 1,
};

static cudaError_t check_device(int device) {
    return runtime_result(device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}

static cudaError_t give(int *result, int value) {
    if (result) *result = value;
    return runtime_result(result ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaGetDeviceCount(int *count) { return give(count, 1); }
cudaError_t cudaGetDevice(int *device) { return give(device, 0); }
cudaError_t cudaDriverGetVersion(int *version) { return give(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int *version) { return give(version, CUDART_VERSION); }
cudaError_t cudaSetDevice(int device) { return check_device(device); }

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *result, int device) {
    if (device == 0) *result = properties;
    return check_device(device);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    const struct cudaDeviceProp *p = &properties;
    const struct {
        enum cudaDeviceAttr attribute;
        size_t value;
    } known[] = {
        {cudaDevAttrComputeCapabilityMajor, p->major},
        {cudaDevAttrComputeCapabilityMinor, p->minor},
        {cudaDevAttrMultiProcessorCount, p->multiProcessorCount},
        {cudaDevAttrWarpSize, p->warpSize},
        {cudaDevAttrMaxThreadsPerBlock, p->maxThreadsPerBlock},
        {cudaDevAttrMaxBlockDimX, p->maxThreadsDim[0]},
        {cudaDevAttrMaxBlockDimY, p->maxThreadsDim[1]},
        {cudaDevAttrMaxBlockDimZ, p->maxThreadsDim[2]},
        {cudaDevAttrMaxGridDimX, p->maxGridSize[0]},
        {cudaDevAttrMaxGridDimY, p->maxGridSize[1]},
        {cudaDevAttrMaxGridDimZ, p->maxGridSize[2]},
        {cudaDevAttrMaxThreadsPerMultiProcessor, p->maxThreadsPerMultiProcessor},
        {cudaDevAttrMaxBlocksPerMultiprocessor, p->maxBlocksPerMultiProcessor},
        {cudaDevAttrMaxRegistersPerBlock, p->regsPerBlock},
        {cudaDevAttrMaxRegistersPerMultiprocessor, p->regsPerMultiprocessor},
        {cudaDevAttrMaxSharedMemoryPerBlock, p->sharedMemPerBlock},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, p->sharedMemPerBlockOptin},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, p->sharedMemPerMultiprocessor},
        {cudaDevAttrTotalConstantMemory, p->totalConstMem},
        {cudaDevAttrL2CacheSize, p->l2CacheSize},
        {cudaDevAttrGlobalMemoryBusWidth, p->memoryBusWidth},
        {cudaDevAttrManagedMemory, p->managedMemory},
        {cudaDevAttrConcurrentManagedAccess, p->concurrentManagedAccess},
        {cudaDevAttrCooperativeLaunch, p->cooperativeLaunch},
        {cudaDevAttrComputeMode, cudaComputeModeDefault},
        {cudaDevAttrClockRate, 1410000},
        {cudaDevAttrMemoryClockRate, 1215000},
    };
    if (device != 0) return check_device(device);
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (known[i].attribute == attribute) return give(value, (int)known[i].value);
    sim_unsupported(gemmlab_simulator(), "cudaDeviceGetAttribute with this attribute");
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    *total = properties.totalGlobalMem;
    *available = *total - sim_bytes_used(gemmlab_simulator());
    return runtime_result(cudaSuccess);
}

// These change only how fast a GPU is. A reset keeps the allocations, which may be the caller's operands.
cudaError_t cudaSetDeviceFlags(unsigned flags) { return runtime_result(cudaSuccess); }
cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config) { return runtime_result(cudaSuccess); }
cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value) { return runtime_result(cudaSuccess); }
cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache config) {
    return runtime_result(cudaSuccess);
}
cudaError_t cudaDeviceReset(void) { return cudaSuccess; }

cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
cudaError_t cudaProfilerStart(void) { return cudaSuccess; }
cudaError_t cudaProfilerStop(void) { return cudaSuccess; }

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long flags, enum cudaDriverEntryPointQueryResult *result) {
    sim_unsupported(gemmlab_simulator(), name);
}
#elif CUDART_VERSION >= 12000
cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *result) {
    sim_unsupported(gemmlab_simulator(), name);
}
#endif

// Its card has no clusters.
#if CUDART_VERSION >= 11080
cudaError_t cudaOccupancyMaxActiveClusters(int *count, const void *kernel, const cudaLaunchConfig_t *configuration) {
    return runtime_result(cudaErrorNotSupported);
}
#endif
