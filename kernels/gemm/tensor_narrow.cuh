// Chooses among the kernels for f16 and bf16, by their estimated times. Rows that do not start on 16-byte boundaries
// can be read in three ways:
//
//   from a padded copy (tiling/padding.cuh)   for a large product, which reads each element many times
//   shifted on arrival (hopper/shifting.cuh)  for a thin one, where that copy would take longer than the product
//   one or two elements at a time             for a small one or a short k, where starting and storing count most
#pragma once

#include "kernels/gemm/hopper/tensor.cuh"
#include "kernels/gemm/tensor_wmma.cuh"
#include "kernels/gemm/tiling/narrow_scratch.cuh"
#include "kernels/gemm/tiling/reduce_splits.cuh"
#include "kernels/gemm/tiling/scheduler.cuh"

namespace {

template <typename T, typename Tile, int WIDTH>
bool run_wmma(const Job *job, const Schedule &schedule, Error *error) {
    const NarrowScratch<T> scratch(job, schedule, WIDTH == WIDEST<T>);
    const Matrices<T> data = {scratch.padded.a.aligned(), scratch.padded.b.aligned(), matrices<T>(job).c};
    return scratch.padded.copy(job, error) &&
           launch(job, error, gemm_wmma<T, Tile, WIDTH>, {schedule.pieces(), 1, Tile::THREADS}, data, schedule,
                  scratch.partial) &&
           reduce_splits(job, schedule, scratch.partial, data.c.data, error);
}

struct WmmaKernel {
    bool (*run)(const Job *, const Schedule &, Error *);
    bool pads;
};

template <typename T, typename Tile, int WIDTH>
void consider(TileSpeed speed, Choice<WmmaKernel> &best) {
    const bool pads = WIDTH == WIDEST<T>;
    if (pads) speed.startup += padding_clocks<T>(best.job);
    best.consider(model_tile<Tile, T, float>(best.job, architecture_of(best.job->card.capability).tensor_f16, speed),
                  {run_wmma<T, Tile, WIDTH>, pads});
}

template <typename T, typename Tile>
void consider_unaligned(TileSpeed in_pairs, TileSpeed singly, Choice<WmmaKernel> &best) {
    if (best.job->n % 2 == 0 && best.job->k % 2 == 0)
        consider<T, Tile, 2>(in_pairs, best);
    else
        consider<T, Tile, 1>(singly, best);
}

using Large = Tiling<128, 128, 64, 32, 32, 2>;

// The best of each kind. One that has no candidate takes for ever.
template <typename T>
struct Plan {
    Choice<hopper::Launch> wgmma;
    Choice<WmmaKernel> wmma;

    explicit Plan(const Job *job) : wgmma{job}, wmma{job} {
        if (hopper::suits_tensor<T>(job))
            wgmma = hopper::choose_tensor<T>(job);
        else
            consider<T, Large, WIDEST<T>>({0.4, 200, 0.3}, wmma);
        if (is_aligned<T>(job)) return;
        // Each row gives a block's tile, a warp's share of it, the depth of a step and the number of stages.
        consider_unaligned<T, Tiling<64, 128, 16, 128, 16, 3>>({0.294, 79, 2.24, 140}, {0.172, 53, 2.33}, wmma);
        consider_unaligned<T, Tiling<64, 32, 16, 32, 32, 4>>({0.0794, 22, 0.6, 1520}, {0.116, 62, 3.8}, wmma);
        consider_unaligned<T, Tiling<32, 32, 16, 16, 64, 4>>({0.0865, 54, 0.43, 1580}, {0.0825, 70, 3.06}, wmma);
    }

    bool takes_wgmma() const { return wgmma.cut.clocks < wmma.cut.clocks; }
};

template <typename T>
bool supports(const Job *job, Error *error) {
    return require_tensor_cores(job, IS_BF16<T> ? TYPE_BF16 : TYPE_F16, NARROW_FROM<T>, error) &&
           can_run(job, gemm_wmma<T, Large, WIDEST<T>>, NARROW_FROM<T>, error);
}

template <typename T>
size_t scratch_bytes(const Job *job) {
    const Plan<T> plan(job);
    return plan.takes_wgmma() ? hopper::tensor_scratch<T>(job, plan.wgmma.kernel, plan.wgmma.schedule()).arena.used
                              : NarrowScratch<T>(job, plan.wmma.schedule(), plan.wmma.kernel.pads).arena.used;
}

template <typename T>
const char *path(const Job *job) {
    return Plan<T>(job).takes_wgmma() ? "wgmma" : "WMMA";
}

template <typename T>
bool run(const Job *job, Error *error) {
    const Plan<T> plan(job);
    return plan.takes_wgmma() ? hopper::run_tensor<T>(job, plan.wgmma.kernel, plan.wgmma.schedule(), error)
                              : plan.wmma.kernel.run(job, plan.wmma.schedule(), error);
}

} // namespace
