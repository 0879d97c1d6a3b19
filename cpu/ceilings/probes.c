// The CPU's ceilings, and the probes of its memory.
#include "cpu/ceilings/probes.h"

#include <string.h>

#include "core/ceiling.h"

#ifdef __x86_64__
#define WIDEST_VECTORS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDEST_VECTORS
#endif

// A core's prefetcher follows several streams at once, and one stream alone leaves bandwidth unused.
WIDEST_VECTORS static uint64_t read_words(const uint64_t *words, size_t count) {
    const size_t quarter = count / 4;
    uint64_t sum = 0;
    for (size_t i = 0; i < quarter; i++)
        sum += words[i] + words[quarter + i] + words[2 * quarter + i] + words[3 * quarter + i];
    return sum;
}

// Each thread's part of the buffers, in whole cache lines.
static size_t share_bytes(const Job *job) { return job->n / job->threads / 256 * 256; }

static bool read_memory(const Job *job, double *bytes, Error *error) {
    (void)error;
    const size_t share = share_bytes(job) / sizeof(uint64_t);
#pragma omp parallel for num_threads(job->threads) schedule(static)
    for (int part = 0; part < job->threads; part++)
        ((uint64_t *)job->out)[part * share] = read_words((const uint64_t *)job->first + part * share, share);
    *bytes = (double)(share_bytes(job) * job->threads);
    return true;
}

static bool copy_memory(const Job *job, double *bytes, Error *error) {
    (void)error;
    const size_t share = share_bytes(job);
#pragma omp parallel for num_threads(job->threads) schedule(static)
    for (int part = 0; part < job->threads; part++)
        memcpy((char *)job->out + part * share, (const char *)job->first + part * share, share);
    *bytes = 2 * (double)(share * job->threads);
    return true;
}

const Probe cpu_probes[] = {
    {.name = PROBE_FMA, .kind = PROBE_ARITHMETIC, .type = TYPE_F32, .launch = cpu_fma_f32},
    {.name = PROBE_FMA, .kind = PROBE_ARITHMETIC, .type = TYPE_F64, .launch = cpu_fma_f64},
    {.name = PROBE_FMA, .kind = PROBE_ARITHMETIC, .type = TYPE_I32, .launch = cpu_fma_i32},
    {.name = PROBE_READ, .kind = PROBE_BANDWIDTH, .launch = read_memory},
    {.name = PROBE_COPY, .kind = PROBE_BANDWIDTH, .launch = copy_memory},
    {0},
};
