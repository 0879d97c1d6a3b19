// Chooses the clusters and splits for split_kernel.cuh, and launches it.
#pragma once

#include "kernels/gemm/hopper/split_kernel.cuh"
#include "kernels/gemm/tiling/reduce_splits.cuh"
#include "kernels/gemm/tiling/scheduler.cuh"

namespace hopper {

inline bool suits_split(const Job *job) {
    return has_wgmma(gemm_split) && 2 * larger(larger(job->m, job->n), job->k) < TMA_LONGEST;
}

inline Launch split_launch(const Job *job, unsigned down, unsigned across) {
    Tiling tiling = {SPLIT_ROWS, 2, down, across, 2};
    tiling.stages = tiling.most_stages();
    return {tiling, count_clusters(job, gemm_split, tiling.blocks())};
}

inline TileModel split_model(const Launch &launch) {
    const Tiling &tiling = launch.tiling;
    return {tiling.rows * tiling.blocks_down, tiling.columns() * tiling.blocks_across, DEPTH, sizeof(float),
            Residence::PERSISTENT, launch.places, tiling.blocks() > 1 ? 26.0 : 27.0, 4000};
}

inline Choice<Launch> choose_split(const Job *job) {
    Choice<Launch> best;
    for (const Launch &launch : {split_launch(job, 1, 1), split_launch(job, 2, 1), split_launch(job, 1, 2)})
        best.consider(job, split_model(launch), launch);
    return best;
}

inline bool run_split(const Job *job, const Choice<Launch> &choice, Matrix<const __half> a, Matrix<const float> b,
                      SplitOutput output, Error *error) {
    return launch_pipeline(job, error, gemm_split, true, choice.kernel, choice.schedule, a, b, output) &&
           reduce_splits(job, choice.schedule, output.partial, output.c, error);
}

} // namespace hopper
