// `tiled` moves four bytes a load, spends a launch on zeroing y, and has one block shape for every matrix. Here loads
// are 16 bytes wide and issued several at a time, and the block is fitted to the matrix. The kernel is column_sums.
#include "kernels/column_sums.cuh"

namespace {

constexpr int STEPS = 8;

struct Plan {
    int width;     // elements in a load
    dim3 block;    // x across the columns, y down the rows
    size_t slices; // blocks that share a column; if more than one, a second launch adds their sums
};

template <typename T>
Plan choose_plan(const Job *job) {
    constexpr size_t THREADS = 1024, LINE = 128;
    const int width = job->n % WIDEST<T> == 0 ? WIDEST<T> : 1;
    const size_t packs = job->n / width, multiprocessors = job->card.multiprocessors;

    // Blocks as narrow as a cache line if that is what it takes to give each multiprocessor one, since it saves the
    // second launch. A row of under a warp's width is read whole, so that a block's loads are contiguous.
    size_t across = LINE / (width * sizeof(T));
    while (across < THREADS / 4 && packs / (2 * across) >= multiprocessors) across *= 2;
    if (packs <= 32) across = packs;
    const size_t down = smaller(THREADS / across, divide_up(job->m, STEPS));
    const size_t slices = smaller(multiprocessors / divide_up(packs, across), job->m / (2 * down * STEPS));
    return {width, {static_cast<unsigned>(across), static_cast<unsigned>(down)}, larger(slices, 1)};
}

template <typename T>
size_t scratch_bytes(const Job *job) {
    const size_t slices = choose_plan<T>(job).slices;
    return slices > 1 ? slices * job->n * sizeof(T) : 0;
}

template <typename T>
bool run(const Job *job, Error *error) {
    const Operands<T> data = operands<T>(job);
    const Plan plan = choose_plan<T>(job);
    const Grid grid = {divide_up(job->n / plan.width, plan.block.x), plan.slices, plan.block,
                       sizeof(T) * plan.width * plan.block.x * plan.block.y};
    // Narrow loads need more of them in flight.
    const auto kernel = plan.width > 1 ? column_sums<T, WIDEST<T>, STEPS> : column_sums<T, 1, 2 * STEPS>;
    T *sums = plan.slices > 1 ? data.scratch : data.out;
    return launch(job, error, kernel, grid, data.first, data.second, sums, job->m, job->n) &&
           (plan.slices == 1 || add_slices(job, sums, data.out, plan.slices, job->n, error));
}

} // namespace

CODE_FOR_FLOATS(gemv_t_tuned, .scratch_bytes = scratch_bytes<T>, .launch = run<T>)
