// The CPU's arithmetic ceiling: multiply-adds on registers alone, in the widest vectors that it has.
#include "core/typed.h"
#include "cpu/ceilings/probes.h"

// Two FMA units with a latency of up to five cycles need ten independent chains to stay busy.
enum { CHAINS = 12, STEPS = 1 << 14, PIECES_EACH = 64 };

// Defines a function, with these attributes, that runs the chains on vectors of BYTES bytes and returns the flops done.
// The volatile operands and result keep the compiler from working any of it out beforehand, or dropping it.
#define DEFINE_CHAINS(name, BYTES, ...)                                                                                \
    __attribute__((__VA_ARGS__)) static double name(void) {                                                            \
        typedef Number Vector __attribute__((vector_size(BYTES)));                                                     \
        volatile Vector unknown = (Vector){0} + 1;                                                                     \
        const Vector factor = -unknown, term = unknown;                                                                \
        Vector chains[CHAINS];                                                                                         \
        for (int i = 0; i < CHAINS; i++) chains[i] = unknown;                                                          \
        for (int step = 0; step < STEPS; step++)                                                                       \
            for (int i = 0; i < CHAINS; i++) chains[i] = chains[i] * factor + term;                                    \
        for (int i = 0; i < CHAINS; i++) unknown = chains[i];                                                          \
        return 2.0 * CHAINS * STEPS * (BYTES) / sizeof(Number);                                                        \
    }

DEFINE_CHAINS(run_portable, 16, noinline)
#ifdef __x86_64__
DEFINE_CHAINS(run_avx, 32, target("avx"))
DEFINE_CHAINS(run_avx2, 32, target("avx2,fma"))
DEFINE_CHAINS(run_avx512, 64, target("avx512f"))
#endif

static double run_widest(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) return run_avx512();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return run_avx2();
    if (__builtin_cpu_supports("avx")) return run_avx();
#endif
    return run_portable();
}

bool TYPED(cpu_fma)(const Job *job, double *flops, Error *error) {
    (void)error;
    double total = 0;
    // Threads take pieces as they finish, so that one slow core does not set the pace for all.
#pragma omp parallel for num_threads(job->threads) schedule(dynamic) reduction(+ : total)
    for (int piece = 0; piece < PIECES_EACH * job->threads; piece++) total += run_widest();
    *flops = total;
    return true;
}
