// An `omp-tuned` variant is written once, in terms of Vector. The build compiles its file for each type and each
// instruction set, with VECTOR_BYTES set to 16 (portable), 32 (AVX2) or 64 (AVX-512).
#pragma once

#include "core/counts.h"
#include "core/typed.h"
#include "cpu/simd.h"

// Arithmetic on a Vector acts on each lane, and a Number beside one is copied to every lane.
typedef Number Vector __attribute__((vector_size(VECTOR_BYTES)));

// One that lies at any address in an array of Number.
typedef Vector LooseVector __attribute__((aligned(sizeof(Number)), may_alias));

enum { LANES = VECTOR_BYTES / sizeof(Number), LINE = 64 / sizeof(Number) }; // elements in a Vector and a cache line

static inline Vector load(const Number *from) { return *(const LooseVector *)from; }
static inline void store(Number *to, Vector vector) { *(LooseVector *)to = vector; }

// The address `ahead` elements on. That may be beyond the array, where arithmetic on a pointer may not go.
static inline const void *beyond(const Number *from, size_t ahead) {
    return (const void *)((uintptr_t)from + ahead * sizeof(Number)); // NOLINT(performance-no-int-to-ptr)
}

static inline void prefetch(const Number *from, size_t ahead) { __builtin_prefetch(beyond(from, ahead)); }
static inline void prefetch_to_l2(const Number *from, size_t ahead) { __builtin_prefetch(beyond(from, ahead), 0, 2); }

typedef struct {
    size_t first, count;
} IndexRange;

// One of `parts` nearly equal shares of `total` items, cut at multiples of `grain`. It may be empty.
static inline IndexRange share(size_t total, size_t grain, size_t part, size_t parts) {
    const size_t grains = divide_up(total, grain), first = grains * part / parts * grain;
    return (IndexRange){first, smaller(grains * (part + 1) / parts * grain, total) - first};
}

static inline size_t no_scratch(const Job *job) {
    (void)job;
    return 0;
}

static inline const char *widest_path(const Job *job) {
    (void)job;
    return simd_name(simd_widest());
}

// Defines this instruction set's Code, such as gemm_omp_tuned_f32_32, from `void function(const Job *)`.
#define PATH_CODE(name, function, scratch)                                                                             \
    PLAIN_LAUNCH(function)                                                                                             \
    const Code PASTE(TYPED(name), VECTOR_BYTES) = {.scratch_bytes = (scratch), .launch = launch}

#ifdef __x86_64__
#define WIDER_PATHS(name) &PASTE(name, 32), &PASTE(name, 64)
#else
#define WIDER_PATHS(name) NULL, NULL
#endif

// The portable compilation, which any CPU can run, also lists the paths by Simd and defines the Code that picks one.
#if VECTOR_BYTES > 16
#define VECTOR_CODE PATH_CODE
#else
#define VECTOR_CODE(name, function, scratch)                                                                           \
    PATH_CODE(name, function, scratch);                                                                                \
    extern const Code PASTE(TYPED(name), 32), PASTE(TYPED(name), 64);                                                  \
    const Code *const TYPED(name##_paths)[SIMD_COUNT] = {&PASTE(TYPED(name), 16), WIDER_PATHS(TYPED(name))};           \
    static size_t widest_scratch(const Job *job) { return TYPED(name##_paths)[simd_widest()]->scratch_bytes(job); }    \
    static bool widest_launch(const Job *job, Error *error) {                                                          \
        return TYPED(name##_paths)[simd_widest()]->launch(job, error);                                                 \
    }                                                                                                                  \
    const Code TYPED(name) = {.scratch_bytes = widest_scratch, .launch = widest_launch, .path = widest_path}
#endif
