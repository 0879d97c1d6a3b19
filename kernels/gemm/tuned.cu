// `register` makes 8 loads from shared memory for 16 multiply-adds, and stands idle while each tile arrives.
//
// Here a thread computes up to 16×8 elements and loads 16 bytes at a time: 6 loads for 128 multiply-adds. Tiles
// arrive while the one before is multiplied. The kernel is in tuned_kernel.cuh.
//
// There are several sizes of tile. tiling/scheduler.cuh chooses among them, and may cut tiles along k as well.
#include "kernels/gemm/tiling/reduce_splits.cuh"
#include "kernels/gemm/tiling/scheduler.cuh"
#include "kernels/gemm/tuned.cuh"
#include "kernels/gemm/tuned_kernel.cuh"

namespace {

template <typename Tile>
bool run_tiles(const Job *job, const Schedule &schedule, Error *error) {
    using T = typename Tile::T;
    const Operands<T> data = operands<T>(job);
    const auto kernel = job->n % Tile::PACK == 0 ? gemm_tuned<Tile, Tile::PACK> : gemm_tuned<Tile, 1>;
    return launch(job, error, kernel, {schedule.pieces(), 1, Tile::THREADS}, matrices<T>(job), schedule,
                  data.scratch) &&
           reduce_splits(job, schedule, data.scratch, data.out, error);
}

using Plan = Choice<bool (*)(const Job *, const Schedule &, Error *)>;

template <typename Tile>
void consider(TileSpeed speed, Plan &best) {
    const Job *const job = best.job;
    using T = typename Tile::T;
    const Architecture &card = architecture_of(job->card.capability);
    best.consider(model_tile<Tile, T>(job, sizeof(T) == 4 ? card.fma_f32 : card.fma_f64, speed), run_tiles<Tile>);
}

template <typename T>
Plan choose_plan(const Job *job) {
    Plan best = {job};
    // Each row gives a block's tile, a thread's share of it, the depth of a step, and the numbers of stages and teams.
    if constexpr (sizeof(T) == 4) {
        consider<Tiling<T, 128, 256, 16, 8, 8, 2>>({0.83, 27}, best);
        consider<Tiling<T, 64, 128, 8, 8, 16, 3>>({0.83, 5, 0.43}, best);
        consider<Tiling<T, 64, 128, 8, 8, 16, 3, 2>>({0.76, 49, 0.03}, best);
        consider<Tiling<T, 64, 64, 8, 8, 16, 3>>({0.78, 24, 0.47}, best);
        consider<Tiling<T, 32, 64, 4, 4, 16, 4>>({0.6, 9, 0.33}, best);
        consider<Tiling<T, 32, 64, 8, 4, 32, 3, 4>>({0.65, 86, 0.18}, best);
        consider<Tiling<T, 16, 32, 4, 4, 32, 4, 4>>({0.45, 90, 0.46}, best);
    } else { // an f64 takes two registers, and twice the shared memory
        consider<Tiling<T, 128, 128, 8, 8, 8, 2>>({0.75, 24}, best);
        consider<Tiling<T, 32, 64, 4, 4, 16, 3>>({0.55, 16, 0.2}, best);
    }
    return best;
}

template <typename T>
size_t scratch_bytes(const Job *job) {
    return choose_plan<T>(job).schedule().partial_sums() * sizeof(T);
}

template <typename T>
bool run(const Job *job, Error *error) {
    const Plan plan = choose_plan<T>(job);
    return plan.kernel(job, plan.schedule(), error);
}

} // namespace

double tuned_f32_clocks(const Job *job) { return choose_plan<float>(job).cut.clocks; }

CODE_FOR_FLOATS_AND_I32(gemm_tuned, .scratch_bytes = scratch_bytes<T>, .launch = run<T>)
