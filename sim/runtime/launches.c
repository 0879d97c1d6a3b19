// Kernels and their launches. The code that nvcc generates registers each kernel and variable by its address on the
// host, and turns <<<...>>> into a push of the configuration, a pop, and a launch.
// NOLINTBEGIN(bugprone-reserved-identifier)
#include <limits.h>
#include <stdlib.h>

#include "sim/runtime/runtime.h"

typedef struct Registered {
    const void *on_host;
    SimModule *module;
    const char *name;
    size_t opted_in_bytes; // of dynamic shared memory, or 0
    struct Registered *next;
} Registered;

typedef struct {
    dim3 grid, block;
    size_t shared_bytes;
    void *stream;
} Configuration;

// A launch's arguments may make launches of their own.
enum { MAX_NESTING = 16 };

static struct {
    Registered *registered;
    Configuration pushed[MAX_NESTING];
    size_t depth;
} kernels;

static void add_registered(void **module, const void *on_host, const char *name) {
    Registered *entry = malloc(sizeof *entry);
    if (!entry) abort();
    *entry = (Registered){on_host, (SimModule *)module, name, .next = kernels.registered};
    kernels.registered = entry;
}

static Registered *find_registered(const void *on_host) {
    Registered *entry = kernels.registered;
    while (entry && entry->on_host != on_host) entry = entry->next;
    return entry;
}

void *runtime_symbol(const void *symbol) {
    const Registered *variable = find_registered(symbol);
    return variable ? sim_variable(variable->module, variable->name) : NULL;
}

void **__cudaRegisterFatBinary(void *fatbin) { return (void **)sim_load(gemmlab_simulator(), fatbin); }
void __cudaRegisterFatBinaryEnd(void **module) {}
void __cudaUnregisterFatBinary(void **module) {}
char __cudaInitModule(void **module) { return true; }
void __cudaRegisterFunction(void **module, const char *on_host, char *unused, const char *name, ...) {
    add_registered(module, on_host, name);
}
void __cudaRegisterVar(void **module, char *on_host, char *unused, const char *name, ...) {
    add_registered(module, on_host, name);
}

void __cudaRegisterManagedVar(void **module, void **pointer, char *unused, const char *name, ...) {
    *pointer = sim_variable((SimModule *)module, name);
    add_registered(module, *pointer, name);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, void *stream) {
    kernels.pushed[kernels.depth++ % MAX_NESTING] = (Configuration){grid, block, shared_bytes, stream};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, void **stream) {
    const Configuration *top = &kernels.pushed[--kernels.depth % MAX_NESTING];
    *grid = top->grid, *block = top->block, *shared_bytes = top->shared_bytes, *stream = top->stream;
    return cudaSuccess;
}

static size_t dynamic_shared_limit(const Registered *kernel, SimKernelFacts facts) {
    return kernel->opted_in_bytes ? kernel->opted_in_bytes : SIM_SHARED_BYTES - facts.shared_bytes;
}

// From CUDA 13, a bad grid or block is an invalid value like any other.
static cudaError_t check_launch(const Registered *kernel, dim3 grid, dim3 block, size_t shared_bytes) {
    const cudaError_t bad_shape = CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
    const double threads = (double)block.x * block.y * block.z;
    if (!kernel) return cudaErrorInvalidDeviceFunction;
    if (threads == 0 || threads > SIM_BLOCK_THREADS || block.z > SIM_BLOCK_DEPTH) return bad_shape;
    if (!grid.x || !grid.y || !grid.z || grid.x > INT_MAX || grid.y > SIM_GRID_SIDE || grid.z > SIM_GRID_SIDE)
        return bad_shape;
    const SimKernelFacts facts = sim_kernel_facts(kernel->module, kernel->name);
    if (shared_bytes > dynamic_shared_limit(kernel, facts) || threads > facts.bound_threads)
        return cudaErrorInvalidValue;
    return threads > facts.fitting_threads ? cudaErrorLaunchOutOfResources : cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream) {
    const Registered *kernel = find_registered(function);
    const cudaError_t status = runtime_result(check_launch(kernel, grid, block, shared_bytes));
    if (kernel)
        sim_launch(kernel->module, kernel->name, (unsigned[]){grid.x, grid.y, grid.z},
                   (unsigned[]){block.x, block.y, block.z}, shared_bytes, arguments, runtime_failure(status));
    return status;
}

cudaError_t __cudaGetKernel(const void **kernel, const void *function) {
    *kernel = function;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                               cudaStream_t stream) {
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

#if CUDART_VERSION >= 11080
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *launch, const void *function, void **arguments) {
    for (unsigned i = 0; i < launch->numAttrs; i++)
        if (launch->attrs[i].id == cudaLaunchAttributeClusterDimension ||
            launch->attrs[i].id == cudaLaunchAttributeCooperative)
            sim_unsupported(gemmlab_simulator(), "a launch whose blocks must run together");
    return cudaLaunchKernel(function, launch->gridDim, launch->blockDim, arguments, launch->dynamicSmemBytes,
                            launch->stream);
}
#endif

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *function) {
    const Registered *kernel = find_registered(function);
    if (!kernel) return runtime_result(cudaErrorInvalidDeviceFunction);
    const SimKernelFacts facts = sim_kernel_facts(kernel->module, kernel->name);
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = facts.shared_bytes,
        .localSizeBytes = facts.local_bytes,
        .numRegs = facts.registers,
        .maxThreadsPerBlock = facts.bound_threads < facts.fitting_threads ? facts.bound_threads : facts.fitting_threads,
        .ptxVersion = SIM_CAPABILITY,
        .binaryVersion = SIM_CAPABILITY,
        .maxDynamicSharedSizeBytes = (int)dynamic_shared_limit(kernel, facts)};
    return runtime_result(cudaSuccess);
}

cudaError_t cudaFuncSetAttribute(const void *function, enum cudaFuncAttribute attribute, int value) {
    Registered *kernel = find_registered(function);
    if (!kernel) return runtime_result(cudaErrorInvalidDeviceFunction);
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return runtime_result(cudaSuccess);
    if (value < 0 ||
        (size_t)value + sim_kernel_facts(kernel->module, kernel->name).shared_bytes > SIM_SHARED_BYTES_OPT_IN)
        return runtime_result(cudaErrorInvalidValue);
    kernel->opted_in_bytes = (size_t)value;
    return runtime_result(cudaSuccess);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *function, int threads,
                                                                   size_t shared_bytes, unsigned flags) {
    const Registered *kernel = find_registered(function);
    if (!kernel || threads <= 0) return runtime_result(kernel ? cudaErrorInvalidValue : cudaErrorInvalidDeviceFunction);
    const SimKernelFacts facts = sim_kernel_facts(kernel->module, kernel->name);
    *blocks = sim_occupancy(SIM_MULTIPROCESSOR, facts.registers, threads, facts.shared_bytes + shared_bytes).blocks;
    return runtime_result(cudaSuccess);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function, int threads,
                                                          size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared_bytes, 0);
}
// NOLINTEND(bugprone-reserved-identifier)
