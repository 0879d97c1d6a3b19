// `tiled` moves four bytes a load, spends a launch on zeroing y, and has one block shape for every matrix. Here loads
// are 16 bytes wide and issued several at a time, and the block is fitted to the matrix. The kernel is column_sums.
#include "kernels/common/split_k_plan.cuh"

namespace {

template <typename T, int WIDTH, int STEPS>
Plan<T> plan_for(const Job *job, size_t threads) {
    constexpr size_t NARROWEST = 64 / (WIDTH * sizeof(T)), WIDEST_BLOCK = 256;
    const size_t packs = job->n / WIDTH, places = job->card.multiprocessors;
    const auto with_width = [&](size_t across) -> Plan<T> {
        const size_t down = smaller(threads / across, divide_up(job->m, STEPS)), blocks = divide_up(packs, across);
        const size_t splits = larger(smaller(places / blocks, job->m / (2 * down * STEPS)), 1);
        const dim3 block(static_cast<unsigned>(across), static_cast<unsigned>(down));
        return {column_sums<T, WIDTH, STEPS, true>, {blocks, splits, block, sizeof(T) * WIDTH * across * down}, job->n};
    };

    // Blocks that take whole columns need no second launch, so they are made as narrow as will fit in one wave.
    size_t across = NARROWEST;
    while (across < WIDEST_BLOCK && divide_up(packs, across) > places) across *= 2;
    const Plan<T> narrow = with_width(smaller(across, packs));
    // If the columns must be split after all, wide blocks are better: they read longer runs of memory.
    return narrow.grid.y == 1 ? narrow : with_width(divide_up(packs, divide_up(packs, WIDEST_BLOCK)));
}

// A block keeps at least 64 KiB in flight, so that half of the multiprocessors are enough to fill the bus. Rows that
// do not start on 16-byte boundaries need narrow loads, and more of them. Otherwise the largest block pays only on a
// large matrix, since it takes longer to add up its threads' sums.
template <typename T>
Plan<T> choose_plan(const Job *job) {
    if (job->n % WIDEST<T> != 0) return plan_for<T, 1, 64 / sizeof(T)>(job, 1024);
    const size_t bytes_each = job->m * job->n * sizeof(T) / job->card.multiprocessors;
    return plan_for<T, WIDEST<T>, 8>(job, bytes_each > (2 << 20) ? 1024 : 512);
}

} // namespace

CODE_FOR_FLOATS(gemv_t_tuned, .scratch_bytes = plan_scratch_bytes<choose_plan<T>>, .launch = run_plan<choose_plan<T>>)
