// TF32 is fast because it drops 13 of f32's 24 bits. This keeps 22: each number becomes two f16 of 11 bits, a high part
// and a low part that holds what rounding left over. Then
//
//   A·B ≈ A_high·B_high + (A_low·B_high + A_high·B_low),
//
// three f16 products, made by cuBLAS or, on Hopper, by hopper/split_kernel.cuh. The fourth, of the two low parts, is
// about as small as f32's own rounding.
//
// Two things would spoil it. f16 has a narrow range, so each row of A and column of B is first scaled by a power of
// two, which is exact. And tensor cores round their sums towards zero, an error that grows with k and not with √k, so
// the high parts are multiplied a stretch of k at a time, and those products are added with ordinary rounding.
//
// Splitting is a pass over both operands, which a small or thin product does not earn back. On Hopper, where both paths
// have estimates, such a product goes to `tuned`.
#include <math.h>

#include "kernels/gemm/hopper/split.cuh"
#include "kernels/gemm/split.cuh"
#include "kernels/gemm/split_f32_passes.cuh"
#include "kernels/gemm/tiling/padding.cuh"
#include "kernels/gemm/tuned.cuh"

namespace {

// What both kinds of split need. A is [low high], with zeros that pad k to a multiple of 64, so that rows start on
// cache lines.
struct Scratch {
    Arena arena;
    size_t depth;
    Matrix<__half> a;
    unsigned *of_rows, *of_columns; // the largest magnitude in each row of A and each column of B

    explicit Scratch(const Job *job)
        : arena{job->scratch}, depth(round_up(job->k, 64)), a(arena.take<__half>(job->m, 2 * depth)),
          of_rows(arena.take<unsigned>(1, job->m).data), of_columns(arena.take<unsigned>(1, job->n).data) {}

    bool fill(const Job *job, Error *error) const {
        const Job quiet = unrecorded(job);
        return scan_operands(&quiet, a, of_rows, of_columns, error);
    }
};

struct HopperScratch : Scratch {
    PaddedOperands<float> padded;
    float *partial;

    HopperScratch(const Job *job, const Schedule &schedule)
        : Scratch(job), padded{{{}, arena}, {matrices<float>(job).b, arena}},
          partial(arena.take<float>(1, schedule.partial_sums()).data) {}
};

bool run_on_hopper(const Job *job, const Choice<hopper::Launch> &choice, Error *error) {
    assert(job->scratch);
    const Schedule schedule = choice.schedule();
    const HopperScratch scratch(job, schedule);
    const hopper::SplitOutput output = {operands<float>(job).out, scratch.partial, scratch.of_rows, scratch.of_columns};
    return scratch.padded.copy(job, error) && scratch.fill(job, error) &&
           hopper::run_split(job, choice.kernel, schedule, {scratch.a.data, job->m, scratch.a.columns},
                             scratch.padded.b.aligned(), output, error);
}

// B is [high; low], so that the two small products are one of twice the depth. Its rows are padded like A's.
struct CublasScratch : Scratch {
    Matrix<__half> b;
    Matrix<float> sums;

    explicit CublasScratch(const Job *job)
        : Scratch(job), b(arena.take<__half>(2 * depth, round_up(job->n, 64))),
          sums(arena.take<float>(job->m, b.columns)) {}
};

struct SplitColumns {
    Matrix<const float> b;
    const unsigned *of_columns;
    Matrix<__half> parts;

    __device__ float read(size_t row, size_t column) const {
        return b.has(row, column) ? b(row, column) * power_of_two(shift_for(of_columns[column])) : 0;
    }
    __device__ void write(size_t row, size_t column, float scaled) const {
        const PairOfParts pair = split_pair(scaled, 0);
        parts(row, column) = pair.high.x;
        parts(parts.rows / 2 + row, column) = pair.low.x;
    }
};

struct Unscale {
    Matrix<float> sums, c;
    const unsigned *of_rows, *of_columns;

    __device__ float read(size_t row, size_t column) const {
        return unscaled(sums(row, column), shift_for(of_rows[row]) + shift_for(of_columns[column]));
    }
    __device__ void write(size_t row, size_t column, float value) const { c(row, column) = value; }
};

bool run_with_cublas(const Job *job, Error *error) {
    assert(job->scratch);
    const CublasScratch scratch(job);
    const Matrices<float> data = matrices<float>(job);
    const size_t depth = scratch.depth, columns = scratch.b.columns;
    const auto add = [&](size_t in_a, size_t in_b, size_t k, float keep) {
        return mixed_multiply(job,
                              {MIXED_F16_TO_F32, job->m, columns, k, scratch.a.data + in_a, 2 * depth,
                               scratch.b.data + in_b * columns, columns, scratch.sums.data, columns, keep},
                              error);
    };
    // Stretches of this length keep the tensor cores' error near that of adding k terms one by one in f32.
    const size_t stretch = round_up(static_cast<size_t>(8 * sqrt(static_cast<double>(depth))), 64);
    bool ok = scratch.fill(job, error) &&
              run_pass(job, SplitColumns{data.b, scratch.of_columns, scratch.b}, depth, columns, error) &&
              add(0, 0, 2 * depth, 0);
    for (size_t start = 0; ok && start < depth; start += stretch)
        ok = add(depth + start, start, smaller(stretch, depth - start), start == 0 ? 1 / LOW_SCALE : 1);
    return ok &&
           run_pass(job, Unscale{scratch.sums, data.c, scratch.of_rows, scratch.of_columns}, job->m, job->n, error);
}

bool supports(const Job *job, Error *error) {
    return require_tensor_cores(job, TYPE_F32, TENSOR_F16_FROM, error) && cublas_supports(job, error);
}

// What comes before Hopper's kernel: two launches, which read both operands and write A's parts, and any copy of B. The
// share of launches is fitted on an H100.
double splitting_clocks(const Job *job) {
    constexpr double LAUNCHES = 2.5;
    const Architecture &card = architecture_of(job->card.capability);
    const size_t elements = job->m * (job->k + round_up(job->k, 64)) + job->k * job->n;
    return LAUNCHES * card.reduction_launch + memory_clocks(job, elements * sizeof(float)) +
           padding_clocks<float>(job, job->n % WIDEST<float> ? job->k * job->n : 0);
}

enum class Path { CUBLAS, WGMMA, TUNED };

struct Plan {
    Path path = Path::CUBLAS;
    Choice<hopper::Launch> wgmma;

    explicit Plan(const Job *job) : wgmma{job} {
        if (!hopper::suits_split(job)) return;
        wgmma = hopper::choose_split(job);
        path = splitting_clocks(job) + wgmma.cut.clocks < tuned_f32_clocks(job) ? Path::WGMMA : Path::TUNED;
    }
};

size_t scratch_bytes(const Job *job) {
    const Plan plan(job);
    switch (plan.path) {
    case Path::WGMMA: return HopperScratch(job, plan.wgmma.schedule()).arena.used;
    case Path::TUNED: return gemm_tuned_f32.scratch_bytes(job);
    default: return CublasScratch(job).arena.used;
    }
}

const char *path(const Job *job) {
    const Path taken = Plan(job).path;
    return taken == Path::WGMMA ? "wgmma" : taken == Path::TUNED ? "tuned" : nullptr;
}

bool run(const Job *job, Error *error) {
    const Job quiet = unrecorded(job);
    const Plan plan(job);
    switch (plan.path) {
    case Path::WGMMA: return run_on_hopper(job, plan.wgmma, error);
    case Path::TUNED: return gemm_tuned_f32.launch(job, error);
    default: return run_with_cublas(&quiet, error);
    }
}

} // namespace

extern "C" const Code gemm_split_f32 = {.supports = supports,
                                        .scratch_bytes = scratch_bytes,
                                        .launch = run,
                                        .path = path,
                                        .uses_tensor_cores = true,
                                        .splits = true,
                                        .precision = 2 * PART_BITS};
