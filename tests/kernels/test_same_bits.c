// `tuned` gives the same bits on every run, whatever its scratch memory held, on shapes whose sums are cut into splits.
// It needs no cmocka, so that it can be copied to a machine with a GPU.
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/hash.h"
#include "core/list.h"
#include "core/variant.h"
#include "kernels/common/cuda_ok.h"

enum { LENGTH = 1 << 24, BYTES = LENGTH * sizeof(float), RUNS = 8, SKIPPED = 77 };

extern const Code gemm_tuned_f32, gemv_tuned_f32, gemv_t_tuned_f32;

typedef struct {
    const Code *code;
    Shape shape;
    size_t outputs;
} Case;

static const Case cases[] = {
    {&gemm_tuned_f32, {4096, 4096, 4096}, 4096 * 4096},
    {&gemm_tuned_f32, {64, 3001, 2052}, 64 * 3001},
    {&gemm_tuned_f32, {8, 8, 300000}, 8 * 8},
    {&gemv_tuned_f32, {7, 1000000}, 7},
    {&gemv_t_tuned_f32, {100000, 100}, 100},
    {&gemv_t_tuned_f32, {100000, 33}, 33},
};

// One array of random numbers serves as both inputs.
static bool set_up(Job *job, float *host, Error *error) {
    for (size_t i = 0; i < LENGTH; i++) host[i] = (float)(mix(1, i) % 2000001) / 1e6F - 1;
    void *input = NULL;
    const bool ok =
        cuda_ok(cudaDeviceGetAttribute(&job->card.multiprocessors, cudaDevAttrMultiProcessorCount, 0), error) &&
        cuda_ok(cudaMalloc(&input, BYTES), error) && cuda_ok(cudaMalloc(&job->out, BYTES), error) &&
        cuda_ok(cudaMemcpy(input, host, BYTES, cudaMemcpyHostToDevice), error) &&
        cuda_ok(cudaStreamCreate((cudaStream_t *)&job->stream), error);
    job->first = job->second = input;
    return ok;
}

static bool repeats(const Case *test, Job job, float *first, float *later, Error *error) {
    job.m = test->shape.m, job.n = test->shape.n, job.k = test->shape.k;
    const size_t scratch_bytes = test->code->scratch_bytes(&job), bytes = test->outputs * sizeof(float);
    bool ok = cuda_ok(cudaMalloc(&job.scratch, scratch_bytes + 1), error);
    for (int run = 0; ok && run < RUNS; run++) {
        ok = cuda_ok(cudaMemset(job.scratch, 0xff - run, scratch_bytes), error) &&
             cuda_ok(cudaMemset(job.out, run, bytes), error) && test->code->launch(&job, error) &&
             cuda_ok(cudaMemcpy(run == 0 ? first : later, job.out, bytes, cudaMemcpyDeviceToHost), error);
        if (ok && run > 0 && memcmp((const void *)first, (const void *)later, bytes) != 0)
            ok = fail(error, EXIT_FINDING, "%s: run %d differs from the first", shape_text(test->shape).text, run + 1);
    }
    cudaFree(job.scratch);
    return ok;
}

int main(void) {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess && !getenv("GEMMLAB_REQUIRE_GPU")) return SKIPPED;

    float *first = allocate(LENGTH, sizeof(float)), *later = allocate(LENGTH, sizeof(float));
    Job job = {0};
    Error error = {0};
    bool ok = set_up(&job, first, &error);
    for (size_t i = 0; ok && i < COUNT(cases); i++) ok = repeats(&cases[i], job, first, later, &error);
    free(first);
    free(later);
    return ok ? EXIT_OK : (int)error_print(&error);
}
