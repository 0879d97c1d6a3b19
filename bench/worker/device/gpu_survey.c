#include "bench/worker/device/gpu_survey.h"

#include "bench/worker/device/nvml.h"
#include "core/list.h"
#include "kernels/common/cuda_ok.h"

bool gpu_describe(int index, Gpu *gpu, Error *error) {
    struct cudaDeviceProp properties;
    if (!cuda_ok(cudaGetDeviceProperties(&properties, index), error)) return false;
    *gpu = (Gpu){.uuid = "GPU",
                 .card = {10 * properties.major + properties.minor, properties.multiProcessorCount,
                          properties.maxThreadsPerMultiProcessor},
                 .memory_bytes = properties.totalGlobalMem,
                 .cache_bytes = properties.l2CacheSize};
    gpu->multiprocessor = (SimMultiprocessor){
        properties.maxThreadsPerMultiProcessor, properties.maxBlocksPerMultiProcessor, properties.regsPerMultiprocessor,
        properties.sharedMemPerMultiprocessor, properties.reservedSharedMemPerBlock};
    cudaDeviceGetAttribute(&gpu->f64_slowdown, cudaDevAttrSingleToDoublePrecisionPerfRatio, index);
    snprintf(gpu->name, sizeof gpu->name, "%s", properties.name);
    for (size_t i = 0; i < sizeof properties.uuid.bytes; i++) // as nvidia-smi and NVML spell it
        append_text(gpu->uuid, sizeof gpu->uuid, "%s%02x", i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "",
                    (unsigned char)properties.uuid.bytes[i]);
    return true;
}

bool gpu_survey(Survey *survey, Error *error) {
    // With no driver at all, cudart's own message is that the driver is too old.
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return fail(error, EXIT_MISSING, "there is no NVIDIA driver: install one if this machine has an NVIDIA GPU");
    const cudaError_t status = cudaGetDeviceCount(&survey->count);
    if (status == cudaErrorInsufficientDriver)
        return fail(
            error, EXIT_MISSING,
            "the driver supports CUDA %d.%d, and this build needs %d: update it, or build with an older toolkit",
            driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    if (status != cudaSuccess || survey->count == 0)
        return fail(error, EXIT_MISSING, "CUDA finds no GPU (%s): check nvidia-smi and CUDA_VISIBLE_DEVICES",
                    cudaGetErrorString(status));

    if (survey->count > MAX_GPUS) survey->count = MAX_GPUS;
    for (int i = 0; i < survey->count; i++)
        if (!gpu_describe(i, &survey->gpus[i], error)) return false;
    Nvml *nvml = nvml_open(survey->gpus[0].uuid);
    survey->has_nvml = nvml && nvml_driver_version(nvml, survey->driver, sizeof survey->driver);
    nvml_close(nvml);
    return true;
}
