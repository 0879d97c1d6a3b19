
#include "bench/worker/device/gpu_clock.h"
#include "bench/worker/device/gpu_survey.h"
#include "bench/worker/device/gpu_timer.h"
#include "bench/worker/device/nvml.h"
#include "build_facts.h"
#include "core/list.h"
#include "kernels/common/cuda_ok.h"
#include "kernels/common/instruments.h"

#if BUILD_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

typedef struct {
    Backend backend; // first, so that a pointer to it is a pointer to the whole
    GpuTimer timer;
    GpuClock clock;
    Nvml *nvml;
    unsigned long long *sum; // on the GPU, for fingerprints
    int max_threads;         // in a block
} GpuBackend;

static GpuBackend *gpu_of(Backend *backend) { return (GpuBackend *)backend; }

// For a call whose failure does no harm. CUDA would otherwise report it again after the next launch.
static bool succeeded(cudaError_t status) {
    if (status != cudaSuccess) cudaGetLastError();
    return status == cudaSuccess;
}

// OpenACC ends the process when an allocation fails, so it is never offered the last of the memory.
static size_t free_bytes(Backend *backend) {
    const size_t reserve = backend->region ? (size_t)64 << 20 : 0;
    size_t unused = 0, total = 0;
    return succeeded(cudaMemGetInfo(&unused, &total)) && unused > reserve ? unused - reserve : 0;
}

static void *allocate_buffer(Backend *backend, size_t bytes) {
    if (backend->region) return backend->region->allocate(bytes);
    void *buffer = NULL;
    return succeeded(cudaMalloc(&buffer, bytes)) ? buffer : NULL;
}

static void release(Backend *backend, void *buffer, size_t bytes) {
    if (backend->region)
        backend->region->release(buffer, bytes);
    else
        cudaFree(buffer);
}

static bool wait_for_stream(Backend *backend, Error *error) {
    return cuda_ok(cudaStreamSynchronize(backend->job.stream), error);
}

static bool copy_on_stream(Backend *backend, void *to, const void *from, size_t bytes, Error *error) {
    return cuda_ok(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, backend->job.stream), error) &&
           wait_for_stream(backend, error);
}

static bool copy(Backend *backend, void *to, const void *from, size_t bytes, Error *error) {
    if (!backend->region) return copy_on_stream(backend, to, from, bytes, error);
    backend->region->copy(to, from, bytes);
    return cuda_ok(cudaDeviceSynchronize(), error); // an upload returns while its last part is still on the way
}

static bool fill(Backend *backend, void *buffer, size_t bytes, uint32_t word, Error *error) {
    return gpu_fill(&backend->job, buffer, bytes, word, error) && wait_for_stream(backend, error);
}

static bool fingerprint(Backend *backend, const void *buffer, size_t bytes, uint64_t *sum, Error *error) {
    unsigned long long *on_gpu = gpu_of(backend)->sum;
    return cuda_ok(cudaMemsetAsync(on_gpu, 0, sizeof *on_gpu, backend->job.stream), error) &&
           gpu_fingerprint(&backend->job, buffer, bytes, on_gpu, error) &&
           copy_on_stream(backend, sum, on_gpu, sizeof *sum, error);
}

static bool time_action(Backend *backend, Action action, Start start, LaunchTime *timing, Error *error) {
    return gpu_timer_run(&gpu_of(backend)->timer, &backend->job, action, start, timing, error);
}

static bool begin_load(Backend *backend, Error *error) {
    return gpu_clock_begin_load(&gpu_of(backend)->clock, &backend->job, error);
}

static bool end_load(Backend *backend, Error *error) {
    return gpu_clock_end_load(&gpu_of(backend)->clock, &backend->job, error);
}

static void rest(Backend *backend) { gpu_clock_rest(&gpu_of(backend)->clock); }

static Reason refuse(Backend *backend, const Point *point, Error *error) {
    const size_t threads = (size_t)point->block.x * point->block.y;
    if (threads <= (size_t)gpu_of(backend)->max_threads) return REASON_NONE;
    error_set(error, EXIT_USAGE, "a block of %s has %zu threads, and this GPU allows %d", block_text(point->block).text,
              threads, gpu_of(backend)->max_threads);
    return REASON_BLOCK_LIMIT;
}

static bool pin(void *buffer, size_t bytes) {
    return succeeded(cudaHostRegister(buffer, bytes, cudaHostRegisterDefault));
}

static void unpin(void *buffer) { succeeded(cudaHostUnregister(buffer)); }

static void mark(const char *name) {
#if BUILD_HAS_NVTX
    if (name)
        nvtxRangePushA(name);
    else
        nvtxRangePop();
#else
    (void)name;
#endif
}

static void observe(Backend *backend, Telemetry *telemetry) {
    if (gpu_of(backend)->nvml) nvml_observe(gpu_of(backend)->nvml, telemetry);
}

static bool read_energy(Backend *backend, double *joules) {
    return gpu_of(backend)->nvml && nvml_energy(gpu_of(backend)->nvml, joules);
}

// The error is sticky: every later call in the process returns it.
static bool met_bad_address(void) { return cudaDeviceSynchronize() == cudaErrorIllegalAddress; }

// The stream is left for the end of the process: OpenACC, once it has been given the stream, destroys it then.
static void close_backend(Backend *backend) {
    GpuBackend *gpu = gpu_of(backend);
    nvml_close(gpu->nvml);
    gpu_timer_close(&gpu->timer);
    gpu_clock_close(&gpu->clock);
    cudaFree(gpu->sum);
    free(gpu);
}

static bool start(GpuBackend *gpu, int index, Error *error) {
    Gpu description;
    cudaStream_t stream = NULL;
    if (!cuda_ok(cudaSetDevice(index), error) || !gpu_describe(index, &description, error) ||
        !cuda_ok(cudaDeviceGetAttribute(&gpu->max_threads, cudaDevAttrMaxThreadsPerBlock, index), error) ||
        !cuda_ok(cudaStreamCreate(&stream), error))
        return fail(error, EXIT_MISSING, "GPU %d cannot be started (%s): check nvidia-smi", index, error->message);
    Job *job = &gpu->backend.job;
    *job = (Job){.gpu = index, .stream = stream, .card = description.card, .laps = &gpu->timer.laps};
    gpu->nvml = nvml_open(description.uuid);

    if (!cuda_ok(cudaMalloc((void **)&gpu->sum, sizeof *gpu->sum), error)) return false;
    if (!fill(&gpu->backend, gpu->sum, sizeof *gpu->sum, 0, error))
        return fail(error, EXIT_MISSING,
                    "%s cannot run this build's code for %s (%s): build with -Dgpu_archs=%d and a toolkit that has it",
                    description.name, BUILD_GPU_ARCHS, error->message, description.card.capability);
    return gpu_timer_open(&gpu->timer, job, description.cache_bytes, error) && gpu_clock_open(&gpu->clock, error);
}

bool gpu_backend_open(int index, const ThreadTeam *team, Backend **backend, Error *error) {
    GpuBackend *gpu = allocate(1, sizeof *gpu);
    gpu->backend = (Backend){.team = team,
                             .when_full = REASON_GPU_MEMORY,
                             .free_bytes = free_bytes,
                             .allocate = allocate_buffer,
                             .release = release,
                             .copy = copy,
                             .fill = fill,
                             .fingerprint = fingerprint,
                             .time = time_action,
                             .wait = wait_for_stream,
                             .rest = rest,
                             .close = close_backend,
                             .refuse = refuse,
                             .pin = pin,
                             .unpin = unpin,
                             .mark = mark,
                             .observe = observe,
                             .read_energy = read_energy,
                             .met_bad_address = met_bad_address,
                             .begin_load = begin_load,
                             .end_load = end_load};
    const bool ok = start(gpu, index, error);
    if (ok)
        *backend = &gpu->backend;
    else
        close_backend(&gpu->backend);
    return ok;
}
