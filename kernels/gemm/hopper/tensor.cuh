// Chooses a tiling for tensor_kernel.cuh, and launches it.
#pragma once

#include "kernels/gemm/hopper/tensor_model.cuh"
#include "kernels/gemm/tiling/narrow_scratch.cuh"
#include "kernels/gemm/tiling/reduce_splits.cuh"

namespace hopper {

template <typename T>
bool suits_tensor(const Job *job) {
    return has_wgmma(gemm_wgmma<T, 2>) && larger(larger(job->m, job->n), job->k) < TMA_LONGEST;
}

template <typename T>
Choice<Launch> choose_tensor(const Job *job) {
    constexpr unsigned MOST_BLOCKS = 4;
    Choice<Launch> best = {job};
    for (unsigned blocks = 1; blocks <= MOST_BLOCKS; blocks *= 2) {
        const unsigned places = count_clusters(job, gemm_wgmma<T, 2>, blocks);
        for (unsigned down = 1; down <= blocks && places > 0; down *= 2)
            for_each_tiling(job, Loader::TMA, down, blocks / down, [&](const Tiling &tiling) {
                best.consider(tma_model(job, {tiling, places}), {tiling, places});
            });
    }
    if (!is_aligned<T>(job))
        for_each_tiling(job, Loader::SHIFTING, 1, 1, [&](const Tiling &tiling) {
            const Launch launch = {tiling, count_clusters(job, gemm_wgmma_shifting<T>, 1)};
            best.consider(shifting_model(job, launch), launch);
        });
    return best;
}

template <typename T>
NarrowScratch<T> tensor_scratch(const Job *job, const Launch &launch, const Schedule &schedule) {
    return {job, schedule, launch.tiling.loader == Loader::TMA};
}

template <typename T>
bool run_tensor(const Job *job, const Launch &launch, const Schedule &schedule, Error *error) {
    const NarrowScratch<T> scratch = tensor_scratch<T>(job, launch, schedule);
    const Matrices<T> data = matrices<T>(job);
    const Tiling &tiling = launch.tiling;
    Output<T> output = {{},
                        data.c.data,
                        scratch.partial,
                        job->n % WIDEST<T> == 0,
                        tiling.epilogue_bytes / tiling.warpgroups / SWIZZLE_ROW};
    const auto multiply = [&] {
        if (tiling.loader == Loader::SHIFTING)
            return launch_pipeline(job, error, gemm_wgmma_shifting<T>, false, launch, schedule, data.a, data.b, output,
                                   data.a, data.b);
        const auto kernel = tiling.warpgroups <= 2 ? gemm_wgmma<T, 2> : gemm_wgmma<T, MOST_WARPGROUPS>;
        return scratch.padded.copy(job, error) &&
               launch_pipeline(job, error, kernel, scratch.padded.needs_copy(), launch, schedule,
                               scratch.padded.a.aligned(), scratch.padded.b.aligned(), output);
    };
    return (!output.is_mapped || map_matrix(&output.map, data.c, SQUARE, error)) && multiply() &&
           reduce_splits(job, schedule, scratch.partial, data.c.data, error);
}

} // namespace hopper
