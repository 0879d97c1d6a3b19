#pragma once

#include "kernels/gemm/tiling/padding.cuh"
#include "kernels/gemm/tiling/schedule.cuh"

// The scratch memory of a gemm in f16 or bf16: the operands that need padding, and the partial sums, which stay in f32.
template <typename T>
struct NarrowScratch {
    Arena arena;
    PaddedOperands<T> padded;
    float *partial;

    NarrowScratch(const Job *job, const Schedule &schedule)
        : arena{job->scratch}, padded{{matrices<T>(job).a, arena}, {matrices<T>(job).b, arena}},
          partial(arena.take<float>(1, schedule.partial_sums()).data) {}
};
