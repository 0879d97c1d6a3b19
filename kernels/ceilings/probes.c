// The GPU's ceilings, and the probes of its memory and its link to the host.
#include "kernels/ceilings/probes.h"

#include "core/ceiling.h"
#include "kernels/common/cuda_ok.h"
#include "kernels/common/instruments.h"

static bool read_memory(const Job *job, double *bytes, Error *error) {
    *bytes = (double)job->n;
    return gpu_read(job, job->first, job->n, job->out, error);
}

static bool copy_memory(const Job *job, double *bytes, Error *error) {
    *bytes = 2 * (double)job->n;
    return cuda_ok(cudaMemcpyAsync(job->out, job->first, job->n, cudaMemcpyDeviceToDevice, job->stream), error);
}

static bool upload(const Job *job, double *bytes, Error *error) {
    *bytes = (double)job->n;
    return cuda_ok(cudaMemcpyAsync(job->out, job->scratch, job->n, cudaMemcpyHostToDevice, job->stream), error);
}

static bool download(const Job *job, double *bytes, Error *error) {
    *bytes = (double)job->n;
    return cuda_ok(cudaMemcpyAsync(job->scratch, job->out, job->n, cudaMemcpyDeviceToHost, job->stream), error);
}

const Probe gpu_probes[] = {
    {.name = PROBE_LAUNCH, .kind = PROBE_LATENCY, .launch = gpu_empty_kernel},
    {.name = PROBE_FMA, .kind = PROBE_ARITHMETIC, .type = TYPE_F32, .launch = gpu_fma_f32},
    {.name = PROBE_FMA, .kind = PROBE_ARITHMETIC, .type = TYPE_F64, .launch = gpu_fma_f64},
    {.name = PROBE_FMA, .kind = PROBE_ARITHMETIC, .type = TYPE_I32, .launch = gpu_fma_i32},
    {.name = PROBE_TENSOR, .kind = PROBE_ARITHMETIC, .type = TYPE_F64, .capability = 80, .launch = gpu_tensor_f64},
    {.name = PROBE_TENSOR, .kind = PROBE_ARITHMETIC, .type = TYPE_F32, .capability = 80, .launch = gpu_tensor_tf32},
    {.name = PROBE_TENSOR, .kind = PROBE_ARITHMETIC, .type = TYPE_F16, .capability = 80, .launch = gpu_tensor_f16},
    {.name = PROBE_TENSOR, .kind = PROBE_ARITHMETIC, .type = TYPE_BF16, .capability = 80, .launch = gpu_tensor_bf16},
    {.name = PROBE_SPLIT, .kind = PROBE_ARITHMETIC, .type = TYPE_F32, .capability = 80, .launch = gpu_split_f32},
    {.name = PROBE_SPLIT, .kind = PROBE_ARITHMETIC, .type = TYPE_I32, .capability = 80, .launch = gpu_split_i32},
    {.name = PROBE_READ, .kind = PROBE_BANDWIDTH, .launch = read_memory},
    {.name = PROBE_COPY, .kind = PROBE_BANDWIDTH, .launch = copy_memory},
    {.name = PROBE_UPLOAD, .kind = PROBE_TRANSFER, .memory = MEMORY_PAGEABLE, .launch = upload},
    {.name = PROBE_UPLOAD, .kind = PROBE_TRANSFER, .memory = MEMORY_PINNED, .launch = upload},
    {.name = PROBE_DOWNLOAD, .kind = PROBE_TRANSFER, .memory = MEMORY_PAGEABLE, .launch = download},
    {.name = PROBE_DOWNLOAD, .kind = PROBE_TRANSFER, .memory = MEMORY_PINNED, .launch = download},
    {0},
};
