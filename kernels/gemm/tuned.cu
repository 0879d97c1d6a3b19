// `register` makes 8 loads from shared memory for 16 multiply-adds, and stands idle while each tile arrives.
//
// Here a thread computes up to 16×8 elements and loads 16 bytes at a time: 6 loads for 128 multiply-adds. Tiles
// arrive while the one before is multiplied. The kernel is in tuned_kernel.cuh.
//
// Large tiles are the most efficient, but there may be too few to go round: 288 tiles on 132 multiprocessors take
// as long as 396. So the tiles of the last, partly filled wave may be cut along k (split-K), and this file chooses the
// tiling and the cut that it expects to finish first.
#include "kernels/gemm/tuned_kernel.cuh"

namespace {

template <typename T>
struct Plan {
    double cost; // in the time that a multiprocessor takes for one multiply-add, at its peak rate
    size_t scratch_bytes;
    Work<T> work;
    bool (*run)(const Job *job, const Work<T> &work, Error *error);
};

template <typename Tile, int WIDTH>
bool run_tiles(const Job *job, const Work<typename Tile::T> &work, Error *error) {
    constexpr unsigned ADDERS = 256;
    const Grid multiply = {work.whole + work.split_tiles * work.splits, 1, Tile::THREADS};
    const Grid add = {Tile::AREA / WIDTH / ADDERS, work.split_tiles, ADDERS};
    return launch(job, error, gemm_tuned<Tile, WIDTH>, multiply, work) &&
           (work.split_tiles == 0 || launch_dependent(job, error, gemm_reduce_splits<Tile, WIDTH>, add, work));
}

// What a tiling was measured to do on Hopper.
struct Speed {
    double efficiency; // its inner loop's share of the peak rate
    size_t overhead;   // starting a block and storing its tile take as long as this many values of k
};

// Replaces `best` if this tiling does better.
template <typename Tile>
void consider(const Job *job, Speed speed, Plan<typename Tile::T> &best) {
    using T = typename Tile::T;
    // Sums that take half of the registers leave no room for a second block.
    constexpr bool ALONE = Tile::AREA * sizeof(T) >= 128 * 1024;
    // A smaller block hides its latency only beside another on its multiprocessor, and is slower by this share alone.
    constexpr double SOLO_PENALTY = ALONE ? 0 : 0.2;
    // Adding up splits costs a launch, and a little for each element.
    constexpr double ADD_LAUNCH = 4e5, ADD_ELEMENT = 0.4;

    const Operands<T> data = operands<T>(job);
    const unsigned down = divide_up(job->m, Tile::ROWS), across = divide_up(job->n, Tile::COLUMNS);
    const unsigned places = job->card.multiprocessors, tiles = down * across;
    // Blocks that can share a multiprocessor all start at once, and cannot wait to fill gaps: they are split alike.
    const unsigned whole_waves = ALONE ? tiles / places : 0, rest = tiles - whole_waves * places;
    const auto run = job->n % Tile::PACK == 0 ? run_tiles<Tile, Tile::PACK> : run_tiles<Tile, 1>;

    // The rest of the tiles become `waves` of splits, each at least `least_depth` deep.
    const auto try_splits = [&](size_t least_depth, size_t waves) {
        const size_t depth = smaller(divide_up(least_depth, Tile::DEPTH) * Tile::DEPTH, job->k);
        const unsigned splits = divide_up(job->k, depth), split_tiles = splits > 1 ? rest : 0;
        const size_t partial = size_t{split_tiles} * splits * Tile::AREA;
        const size_t busy = whole_waves * (job->k + speed.overhead) + waves * (depth + speed.overhead);
        const double cost = 1.0 * busy * Tile::AREA / speed.efficiency * (1 + SOLO_PENALTY / (whole_waves + waves)) +
                            (split_tiles ? ADD_LAUNCH + ADD_ELEMENT * partial : 0);
        if (best.run && cost >= best.cost) return;
        const Work<T> work = {data.first, data.second, data.out, data.scratch,        job->m,      job->n, job->k,
                              depth,      down,        across,   tiles - split_tiles, split_tiles, splits};
        best = {cost, partial * sizeof(T), work, run};
    };

    try_splits(job->k, divide_up(rest, places));
    if (rest == 0) return;
    for (size_t splits = 2; splits <= smaller(8 * places / rest, divide_up(job->k, Tile::DEPTH)); splits++)
        try_splits(divide_up(job->k, splits), divide_up(splits * rest, places));

    // Equal splits leave some places spare. Each tile can give them a short split as well: so short that a place
    // gets through its queue of those while the others do one full split.
    if (const size_t spare = places % rest; ALONE && spare > 0) {
        const size_t full = places / rest, queue = divide_up(rest, spare);
        try_splits(divide_up(queue * (job->k + speed.overhead) - speed.overhead, full * queue + 1), 1);
    }
}

template <typename T>
Plan<T> choose_plan(const Job *job) {
    Plan<T> best = {};
    // Each row gives a block's tile, a thread's share of it, the depth of a step and the number of stages.
    if constexpr (sizeof(T) == 4) {
        consider<Tiling<T, 128, 256, 16, 8, 8, 2>>(job, {0.83, 32}, best);
        consider<Tiling<T, 64, 128, 8, 8, 16, 3>>(job, {0.78, 20}, best);
        consider<Tiling<T, 32, 64, 4, 4, 16, 4>>(job, {0.58, 16}, best);
    } else { // an f64 takes two registers, and twice the shared memory
        consider<Tiling<T, 128, 128, 8, 8, 8, 2>>(job, {0.75, 24}, best);
        consider<Tiling<T, 32, 64, 4, 4, 16, 3>>(job, {0.55, 16}, best);
    }
    return best;
}

template <typename T>
size_t scratch_bytes(const Job *job) {
    return choose_plan<T>(job).scratch_bytes;
}

template <typename T>
bool run(const Job *job, Error *error) {
    const Plan<T> plan = choose_plan<T>(job);
    return plan.run(job, plan.work, error);
}

} // namespace

CODE_FOR_FLOATS_AND_I32(gemm_tuned, .scratch_bytes = scratch_bytes<T>, .launch = run<T>)
