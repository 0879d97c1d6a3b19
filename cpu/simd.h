// The instruction sets that `omp-tuned` is compiled for, and which of them this CPU has.
#pragma once

typedef enum { SIMD_PORTABLE, SIMD_AVX2, SIMD_AVX512, SIMD_COUNT } Simd;

// The widest that the CPU and the operating system support. Every narrower one can run too.
static inline Simd simd_widest(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") ? SIMD_AVX512 : SIMD_AVX2;
#endif
    return SIMD_PORTABLE;
}

static inline const char *simd_name(Simd simd) {
    return simd == SIMD_AVX512 ? "AVX-512" : simd == SIMD_AVX2 ? "AVX2" : "portable";
}
