// `tuned` and `tensor` give the same bits on every run, whatever their scratch memory held, on shapes whose sums are
// cut into splits or whose operands are padded or shifted. So does `split`, where it runs our own kernel. It needs no
// cmocka, so that it can be copied to a machine with a GPU.
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/hash.h"
#include "core/list.h"
#include "core/variant.h"
#include "kernels/common/cuda_ok.h"

enum { BYTES = 1 << 26, RUNS = 8, SKIPPED = 77 };

extern const Code gemm_tuned_f32, gemv_tuned_f32, gemv_t_tuned_f32, sum_tuned_f32, sum_tuned_f64;
extern const Code gemm_tensor_f16, gemm_tensor_bf16, gemm_tensor_f64, gemm_split_f32;

typedef struct {
    const Code *code;
    Shape shape;
    size_t output_bytes;
} Case;

static const Case cases[] = {
    {&gemm_tuned_f32, {4096, 4096, 4096}, 4096 * 4096 * 4},
    {&gemm_tuned_f32, {64, 3001, 2052}, 64 * 3001 * 4},
    {&gemm_tuned_f32, {8, 8, 300000}, 8 * 8 * 4},
    {&gemv_tuned_f32, {7, 1000000}, 7 * 4},
    {&gemv_t_tuned_f32, {100000, 100}, 100 * 4},
    {&gemv_t_tuned_f32, {100000, 33}, 33 * 4},
    {&sum_tuned_f32, {.n = 100003}, 4},
    {&sum_tuned_f32, {.n = 16000003}, 4},
    {&sum_tuned_f64, {.n = 8000001}, 8},
    {&gemm_tensor_f16, {256, 256, 65536}, 256 * 256 * 2},
    {&gemm_tensor_f16, {2305, 2047, 4097}, 2305 * 2047 * 2},
    {&gemm_tensor_f16, {1928, 124, 13026}, 1928 * 124 * 2},
    {&gemm_tensor_f16, {66, 70, 20002}, 66 * 70 * 2},
    {&gemm_tensor_bf16, {67, 131, 40001}, 67 * 131 * 2},
    {&gemm_tensor_f64, {67, 131, 40001}, 67 * 131 * 8},
    {&gemm_split_f32, {257, 255, 20001}, 257 * 255 * 4},
};

// One array of random bits serves as both inputs. Each 16 are a positive or negative f16 from 2⁻³ to 2, which makes
// the array finite in the other types too.
static bool set_up(Job *job, uint16_t *host, Error *error) {
    for (size_t i = 0; i < BYTES / sizeof *host; i++) host[i] = (uint16_t)((mix(1, i) & 0x8fff) | 0x3000);
    void *input = NULL;
    struct cudaDeviceProp card;
    if (!cuda_ok(cudaGetDeviceProperties(&card, 0), error)) return false;
    job->card = (Card){10 * card.major + card.minor, card.multiProcessorCount, card.maxThreadsPerMultiProcessor};
    const bool ok = cuda_ok(cudaMalloc(&input, BYTES), error) && cuda_ok(cudaMalloc(&job->out, BYTES), error) &&
                    cuda_ok(cudaMemcpy(input, host, BYTES, cudaMemcpyHostToDevice), error) &&
                    cuda_ok(cudaStreamCreate((cudaStream_t *)&job->stream), error);
    job->first = job->second = input;
    return ok;
}

// An old card has no tensor cores, and off Hopper `split` leaves its products to cuBLAS.
static bool runs_our_kernel(const Code *code, const Job *job) {
    Error ignored = {0};
    return (!code->supports || code->supports(job, &ignored)) && (!code->path || code->path(job));
}

static bool repeats(const Case *test, Job job, void *first, void *later, Error *error) {
    job.m = test->shape.m, job.n = test->shape.n, job.k = test->shape.k;
    if (!runs_our_kernel(test->code, &job)) return true;
    const size_t scratch_bytes = test->code->scratch_bytes(&job), bytes = test->output_bytes;
    bool ok = cuda_ok(cudaMalloc(&job.scratch, scratch_bytes + 1), error);
    for (int run = 0; ok && run < RUNS; run++) {
        ok = cuda_ok(cudaMemset(job.scratch, 0xff - run, scratch_bytes), error) &&
             cuda_ok(cudaMemset(job.out, run, bytes), error) && test->code->launch(&job, error) &&
             cuda_ok(cudaMemcpy(run == 0 ? first : later, job.out, bytes, cudaMemcpyDeviceToHost), error);
        if (ok && run > 0 && memcmp(first, later, bytes) != 0)
            ok = fail(error, EXIT_FINDING, "%s: run %d differs from the first", shape_text(test->shape).text, run + 1);
    }
    cudaFree(job.scratch);
    return ok;
}

int main(void) {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess && !getenv("GEMMLAB_REQUIRE_GPU")) return SKIPPED;

    void *first = allocate(BYTES, 1), *later = allocate(BYTES, 1);
    Job job = {0};
    Error error = {0};
    bool ok = set_up(&job, first, &error);
    for (size_t i = 0; ok && i < COUNT(cases); i++) ok = repeats(&cases[i], job, first, later, &error);
    free(first);
    free(later);
    return ok ? EXIT_OK : (int)error_print(&error);
}
