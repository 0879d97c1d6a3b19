#pragma once

#include "kernels/gemm/tiling/padding.cuh"
#include "kernels/gemm/tiling/schedule.cuh"

// The scratch memory of a gemm in f16 or bf16: the padded operands, if its kernel `pads`, and the partial sums, which
// stay in f32.
template <typename T>
struct NarrowScratch {
    Arena arena;
    PaddedOperands<T> padded;
    float *partial;

    NarrowScratch(const Job *job, const Schedule &schedule, bool pads)
        : arena{job->scratch}, padded{{matrices<T>(job).a, arena, pads}, {matrices<T>(job).b, arena, pads}},
          partial(arena.take<float>(1, schedule.partial_sums()).data) {}
};
