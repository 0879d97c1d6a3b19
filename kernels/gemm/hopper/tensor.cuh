// Chooses the tiles and clusters for tensor_kernel.cuh, and launches it.
#pragma once

#include "kernels/gemm/hopper/tensor_kernel.cuh"
#include "kernels/gemm/tiling/narrow_scratch.cuh"
#include "kernels/gemm/tiling/reduce_splits.cuh"
#include "kernels/gemm/tiling/scheduler.cuh"

namespace hopper {

template <typename T>
bool suits(const Job *job) {
    return has_wgmma(gemm_wgmma<T, 2>) && larger(larger(job->m, job->n), job->k) < TMA_LONGEST;
}

inline TileModel model_of(const Launch &launch) {
    const Tiling &tiling = launch.tiling;
    return {tiling.rows * tiling.blocks_down, tiling.columns() * tiling.blocks_across, DEPTH, sizeof(float),
            Residence::PERSISTENT, launch.places, 1.0 * tiling.rows * tiling.columns() / 2048, 1000};
}

template <typename T>
Choice<Launch> choose(const Job *job) {
    Choice<Launch> best;
    Launch launch = {{128, 2, 1, 1, 1, 32768, 4}, 132};
    best.consider(job, model_of(launch), launch);
    return best;
}

template <typename T>
bool run(const Job *job, const Launch &launch, const Schedule &schedule, Error *error) {
    const NarrowScratch<T> scratch(job, schedule);
    const Matrix<T> c = matrices<T>(job).c;
    const Tiling &tiling = launch.tiling;
    Output<T> output = {{}, c.data, scratch.partial, job->n % WIDEST<T> == 0, tiling.epilogue_bytes / tiling.warpgroups / SWIZZLE_ROW};
    return (!output.is_mapped || map_matrix(&output.map, c, SQUARE, error)) && scratch.padded.copy(job, error) &&
           launch_pipeline(job, error, tiling.warpgroups <= 2 ? gemm_wgmma<T, 2> : gemm_wgmma<T, 3>, scratch.padded.needs_copy(), launch,
                           schedule, scratch.padded.a.aligned(), scratch.padded.b.aligned(), output) &&
           reduce_splits(job, schedule, scratch.partial, c.data, error);
}

} // namespace hopper
