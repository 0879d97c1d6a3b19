// Allocations and copies.
#include "sim/runtime/runtime.h"

enum { PITCH_UNIT = 512 };

// If a real card would have room for the size, the limit is the simulator's, and the program gets no error.
static cudaError_t allocate_memory(void **result, size_t bytes, SimMemoryKind kind) {
    const size_t real_card = (size_t)80 << 30;
    if (!result) return runtime_result(cudaErrorInvalidValue);
    *result = bytes ? sim_allocate(gemmlab_simulator(), bytes, kind) : NULL;
    if (bytes && !*result && bytes < real_card) sim_unsupported(gemmlab_simulator(), "so much memory");
    const cudaError_t status = bytes && !*result ? cudaErrorMemoryAllocation : cudaSuccess;
    sim_note(gemmlab_simulator(), SIM_ALLOCATE, *result, NULL, bytes, runtime_failure(status));
    return runtime_result(status);
}

static cudaError_t release_memory(void *address, bool pinned) {
    const bool fits = (sim_find(gemmlab_simulator(), address).kind == SIM_PINNED) == pinned;
    if (address && runtime_wait()) return runtime_wait();
    return runtime_result(!address || (fits && sim_release(gemmlab_simulator(), address)) ? cudaSuccess
                                                                                          : cudaErrorInvalidValue);
}

cudaError_t cudaMalloc(void **result, size_t bytes) { return allocate_memory(result, bytes, SIM_ON_DEVICE); }
cudaError_t cudaMallocAsync(void **result, size_t bytes, cudaStream_t stream) { return cudaMalloc(result, bytes); }
cudaError_t cudaMallocHost(void **result, size_t bytes) { return allocate_memory(result, bytes, SIM_PINNED); }
cudaError_t cudaHostAlloc(void **result, size_t bytes, unsigned flags) { return cudaMallocHost(result, bytes); }
cudaError_t cudaMallocManaged(void **result, size_t bytes, unsigned flags) {
    return allocate_memory(result, bytes, SIM_MANAGED);
}
cudaError_t cudaFree(void *address) { return release_memory(address, false); }
cudaError_t cudaFreeAsync(void *address, cudaStream_t stream) { return cudaFree(address); }
cudaError_t cudaFreeHost(void *address) { return release_memory(address, true); }

cudaError_t cudaMallocPitch(void **result, size_t *pitch, size_t width, size_t height) {
    *pitch = (width + PITCH_UNIT - 1) / PITCH_UNIT * PITCH_UNIT;
    return cudaMalloc(result, *pitch * height);
}

// Memory that the program has pinned for itself can be copied, but a kernel cannot reach it.
cudaError_t cudaHostRegister(void *address, size_t bytes, unsigned flags) { return runtime_result(cudaSuccess); }
cudaError_t cudaHostUnregister(void *address) { return runtime_result(cudaSuccess); }

cudaError_t cudaHostGetDevicePointer(void **result, void *address, unsigned flags) {
    if (sim_find(gemmlab_simulator(), address).kind != SIM_PINNED)
        sim_unsupported(gemmlab_simulator(), "cudaHostGetDevicePointer on registered memory");
    *result = address;
    return runtime_result(cudaSuccess);
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *address) {
    static const enum cudaMemoryType types[] = {[SIM_ON_HOST] = cudaMemoryTypeUnregistered,
                                                [SIM_ON_DEVICE] = cudaMemoryTypeDevice,
                                                [SIM_PINNED] = cudaMemoryTypeHost,
                                                [SIM_MANAGED] = cudaMemoryTypeManaged};
    const SimMemoryKind kind = sim_find(gemmlab_simulator(), address).kind;
    *attributes = (struct cudaPointerAttributes){types[kind], 0, kind == SIM_ON_HOST ? NULL : (void *)address,
                                                 kind == SIM_ON_DEVICE ? NULL : (void *)address};
    return runtime_result(cudaSuccess);
}

#if CUDART_VERSION >= 13000
typedef struct cudaMemLocation Destination;
cudaError_t cudaMemPrefetchAsync(const void *address, size_t bytes, Destination to, unsigned flags,
                                 cudaStream_t stream) {
#else
typedef int Destination;
cudaError_t cudaMemPrefetchAsync(const void *address, size_t bytes, Destination to, cudaStream_t stream) {
#endif
    return runtime_result(sim_find(gemmlab_simulator(), address).kind == SIM_MANAGED ? cudaSuccess
                                                                                     : cudaErrorInvalidValue);
}

cudaError_t cudaMemAdvise(const void *address, size_t bytes, enum cudaMemoryAdvise advice, Destination where) {
    return runtime_result(cudaSuccess);
}

// A side that is said to be the device's must be memory that CUDA knows. One said to be the host's may be any.
static cudaError_t copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    Simulator *simulator = gemmlab_simulator();
    const bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    const bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    if ((unsigned)kind > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
    if (bytes == 0 || sim_fault(simulator)) return cudaSuccess;
    if ((to_device && sim_find(simulator, to).kind == SIM_ON_HOST) ||
        (from_device && sim_find(simulator, from).kind == SIM_ON_HOST))
        return cudaErrorInvalidValue;
    return sim_copy(simulator, to, from, bytes) ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream) {
    const cudaError_t status = copy(to, from, bytes, kind);
    sim_note(gemmlab_simulator(), SIM_COPY, to, from, bytes, runtime_failure(status));
    return runtime_result(status);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    runtime_wait();
    return cudaMemcpyAsync(to, from, bytes, kind, NULL);
}

static bool holds_rows(const void *address, size_t pitch, size_t width, size_t height) {
    const SimAllocation allocation = sim_find(gemmlab_simulator(), address);
    return !allocation.base || height == 0 ||
           (size_t)((const char *)address - allocation.base) + (height - 1) * pitch + width <= allocation.size;
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream) {
    if (height > 1 && (width > to_pitch || width > from_pitch)) return runtime_result(cudaErrorInvalidPitchValue);
    cudaError_t status = holds_rows(to, to_pitch, width, height) && holds_rows(from, from_pitch, width, height)
                             ? cudaSuccess
                             : cudaErrorInvalidValue;
    for (size_t row = 0; row < height && !status; row++)
        status = copy((char *)to + row * to_pitch, (const char *)from + row * from_pitch, width, kind);
    sim_note(gemmlab_simulator(), SIM_COPY, to, from, width * height, runtime_failure(status));
    return runtime_result(status);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                         enum cudaMemcpyKind kind) {
    runtime_wait();
    return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, NULL);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height) {
    bool ok = (height <= 1 || width <= pitch) && holds_rows(to, pitch, width, height);
    for (size_t row = 0; ok && width > 0 && row < height; row++)
        ok = sim_fill(gemmlab_simulator(), (char *)to + row * pitch, byte, width);
    const cudaError_t status = ok ? cudaSuccess : cudaErrorInvalidValue;
    sim_note(gemmlab_simulator(), SIM_FILL, to, NULL, width * height, runtime_failure(status));
    return runtime_result(status);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream) {
    return cudaMemset2D(to, pitch, byte, width, height);
}
cudaError_t cudaMemset(void *to, int byte, size_t bytes) { return cudaMemset2D(to, bytes, byte, bytes, 1); }
cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream) {
    return cudaMemset(to, byte, bytes);
}

cudaError_t cudaGetSymbolAddress(void **result, const void *symbol) {
    *result = runtime_symbol(symbol);
    return runtime_result(*result ? cudaSuccess : cudaErrorInvalidSymbol);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    *size = sim_find(gemmlab_simulator(), runtime_symbol(symbol)).size;
    return runtime_result(*size ? cudaSuccess : cudaErrorInvalidSymbol);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind) {
    char *to = runtime_symbol(symbol);
    if (to && (kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost))
        return runtime_result(cudaErrorInvalidMemcpyDirection);
    return to ? cudaMemcpy(to + offset, from, bytes, kind) : runtime_result(cudaErrorInvalidSymbol);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind) {
    const char *from = runtime_symbol(symbol);
    if (from && (kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice))
        return runtime_result(cudaErrorInvalidMemcpyDirection);
    return from ? cudaMemcpy(to, from + offset, bytes, kind) : runtime_result(cudaErrorInvalidSymbol);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream) {
    return cudaMemcpyToSymbol(symbol, from, bytes, offset, kind);
}
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
    return cudaMemcpyFromSymbol(to, symbol, bytes, offset, kind);
}
