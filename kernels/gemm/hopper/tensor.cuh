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
            for_each_tiling(job, down, blocks / down, [&](const Tiling &tiling) {
                best.consider(tensor_model(job, {tiling, places}), {tiling, places});
            });
    }
    return best;
}

template <typename T>
bool run_tensor(const Job *job, const Launch &launch, const Schedule &schedule, Error *error) {
    const NarrowScratch<T> scratch(job, schedule);
    const Matrix<T> c = matrices<T>(job).c;
    const Tiling &tiling = launch.tiling;
    const auto kernel = tiling.warpgroups <= 2 ? gemm_wgmma<T, 2> : gemm_wgmma<T, MOST_WARPGROUPS>;
    Output<T> output = {
        {}, c.data, scratch.partial, job->n % WIDEST<T> == 0, tiling.epilogue_bytes / tiling.warpgroups / SWIZZLE_ROW};
    return (!output.is_mapped || map_matrix(&output.map, c, SQUARE, error)) && scratch.padded.copy(job, error) &&
           launch_pipeline(job, error, kernel, scratch.padded.needs_copy(), launch, schedule,
                           scratch.padded.a.aligned(), scratch.padded.b.aligned(), output) &&
           reduce_splits(job, schedule, scratch.partial, c.data, error);
}

} // namespace hopper
