// Variants of f32 gemm with planted faults. Tests load them through GEMMLAB_PLUGIN; the program does not have them.
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/variant.h"

static float as_is(float value) { return value; }

static float to_tf32(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits + 0x1000) & ~0x1fffu;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static float *multiply(const Job *job, size_t rows, float (*narrow)(float)) {
    const float *a = job->first, *b = job->second;
    float *c = job->out;
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < job->n; j++) {
            float sum = 0;
            for (size_t p = 0; p < job->k; p++) sum += narrow(a[i * job->k + p]) * narrow(b[p * job->n + j]);
            c[i * job->n + j] = sum;
        }
    }
    return c;
}

static float *right(const Job *job) { return multiply(job, job->m, as_is); }
static size_t count(const Job *job) { return job->m * job->n; }

static void one_wrong(const Job *job) { right(job)[count(job) / 3] += 1; }
static void one_nan(const Job *job) { right(job)[count(job) / 3] = NAN; }
static void tf32(const Job *job) { multiply(job, job->m, to_tf32); }
static void skips_row(const Job *job) { multiply(job, job->m - 1, as_is); }
static void overrun(const Job *job) { right(job)[count(job)] = 0; }
static void underrun(const Job *job) { right(job)[-1] = 0; }
static void reads_beyond(const Job *job) { right(job)[0] += 0 * ((const float *)job->first)[job->m * job->k]; }

static void edits_input(const Job *job) {
    right(job);
    ((float *)job->second)[0] = 0;
}

static void first_only(const Job *job) {
    static int launches;
    if (launches++ == 0) right(job);
}

// Keeps its first answer, and hands it back whatever the inputs.
static void stale(const Job *job) {
    static float *kept;
    if (!kept) kept = memcpy(malloc(count(job) * sizeof *kept), right(job), count(job) * sizeof *kept);
    memcpy(job->out, kept, count(job) * sizeof *kept);
}

// Always right, but does the work only when the inputs change: faster than the machine can be.
static void memo(const Job *job) {
    static float *kept, key;
    if (!kept || key != *(const float *)job->first)
        kept = memcpy(realloc(kept, count(job) * sizeof *kept), right(job), count(job) * sizeof *kept);
    key = *(const float *)job->first;
    memcpy(job->out, kept, count(job) * sizeof *kept);
}

static void segfault(const Job *job) {
    right(job);
    signal(SIGSEGV, SIG_DFL); // a sanitizer would turn it into an exit status
    raise(SIGSEGV);
}

static void hang(const Job *job) {
    fprintf(stderr, "hanging in process %d\n", (int)getpid());
    sleep(20);
    right(job);
}

// Right, and says on stdout what it was launched with.
static void chatty(const Job *job) {
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    printf("launched on %d CPUs, %s\n", CPU_COUNT(&cpus), getenv("OMP_PROC_BIND"));
    fflush(stdout);
    right(job);
}

// Right, and takes at least a second for each hundred million multiply-adds.
static void slow(const Job *job) {
    usleep((useconds_t)(count(job) * job->k / 100));
    chatty(job);
}

static void jittery(const Job *job) {
    static unsigned launches;
    usleep(launches++ % 2 ? 100 : 3000);
    right(job);
}

// clang-format off
#define FAULTS(X) X(one_wrong) X(one_nan) X(tf32) X(skips_row) X(overrun) X(underrun) X(reads_beyond) X(edits_input) \
                  X(first_only) X(stale) X(memo) X(segfault) X(hang) X(chatty) X(slow) X(jittery)
// clang-format on

#define DEFINE(name)                                                                                                   \
    static bool launch_##name(const Job *job, Error *error) {                                                          \
        (void)error;                                                                                                   \
        name(job);                                                                                                     \
        return true;                                                                                                   \
    }                                                                                                                  \
    static const Code code_##name = {.launch = launch_##name};                                                         \
    static const Family family_##name = {#name, DEVICE_CPU, KNOB_NONE, NULL, "planted"};
FAULTS(DEFINE)

#define ENTRY(name) {&family_##name, OP_GEMM, SET(TYPE_F32), {[TYPE_F32] = &code_##name}},
const Variant gemmlab_variants[] = {FAULTS(ENTRY){0}};
