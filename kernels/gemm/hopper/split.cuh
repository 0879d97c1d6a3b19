// Chooses the clusters and splits for split_kernel.cuh, and launches it.
#pragma once

#include "kernels/gemm/hopper/split_kernel.cuh"
#include "kernels/gemm/tiling/reduce_splits.cuh"
#include "kernels/gemm/tiling/scheduler.cuh"

namespace hopper {

inline bool suits_split(const Job *job) {
    return has_wgmma(gemm_split) && 2 * larger(larger(job->m, job->n), job->k) < TMA_LONGEST;
}

inline Launch split_launch(const Job *job, unsigned warpgroups, unsigned down, unsigned across) {
    Tiling tiling = {SPLIT_ROWS, warpgroups, down, across, 2, Loader::TMA};
    tiling.stages = tiling.most_stages();
    return {tiling, count_clusters(job, gemm_split, tiling.blocks())};
}

// Measured on an H100, in clocks. A pair asks less of the L2 cache, but takes longer to start. A lone
// warpgroup makes half a tile in two thirds of the time, which pays if there are few tiles.
inline TileModel split_model(const Launch &launch) {
    const bool is_pair = launch.tiling.blocks() > 1, is_lone = launch.tiling.warpgroups == 1;
    TileModel tile = cluster_tile<float>(launch);
    tile.per_k = is_lone ? 21 : is_pair ? 30 : 31;
    tile.overhead = is_lone ? 3900 : 4500;
    tile.startup = is_pair ? 500 : 0;
    return tile;
}

inline Choice<Launch> choose_split(const Job *job) {
    Choice<Launch> best = {job};
    for (const Launch &launch : {split_launch(job, 2, 1, 1), split_launch(job, 2, 1, 2), split_launch(job, 2, 2, 1),
                                 split_launch(job, 1, 1, 1)})
        best.consider(split_model(launch), launch);
    return best;
}

inline bool run_split(const Job *job, const Launch &launch, const Schedule &schedule, Matrix<const __half> a,
                      Matrix<const float> b, SplitOutput output, Error *error) {
    return launch_pipeline(job, error, gemm_split, true, launch, schedule, a, b, output) &&
           reduce_splits(job, schedule, output.partial, output.c, error);
}

} // namespace hopper
