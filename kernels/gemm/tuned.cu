// `register` makes 8 loads from shared memory for 16 multiply-adds, and stands idle while each tile arrives.
//
// Here a thread computes up to 16×8 elements and loads 16 bytes at a time: 6 loads for 128 multiply-adds. Tiles
// arrive while the one before is multiplied. The kernel is in tuned_kernel.cuh.
//
// Large tiles are the most efficient, but there may be too few to go round: 288 tiles on 132 multiprocessors take
// as long as 396. So the tiles of the last, partly filled wave may be cut along k, and this file chooses the tiling
// and the cut that it expects to finish first.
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
    const size_t sliced = work.tiles_down * work.tiles_across - work.whole;
    const Grid multiply = {work.whole + sliced * work.slices, 1, Tile::THREADS};
    const Grid add = {Tile::ROWS * Tile::COLUMNS / WIDTH / ADDERS, sliced, ADDERS};
    return launch(job, error, gemm_tuned<Tile, WIDTH>, multiply, work) &&
           (sliced == 0 || launch(job, error, gemm_add_slices<Tile, WIDTH>, add, work));
}

// Replaces `best` if this tiling does better, given the share of the peak rate that its inner loop reaches.
template <typename Tile>
void consider(const Job *job, double efficiency, Plan<typename Tile::T> &best) {
    using T = typename Tile::T;
    // Starting a block and storing its tile cost as much as this many more values of k; adding slices costs a
    // launch, and a little for each element.
    constexpr double BLOCK_OVERHEAD = 24, ADD_LAUNCH = 6e5, ADD_ELEMENT = 0.6;
    constexpr size_t AREA = Tile::ROWS * Tile::COLUMNS, MAX_SLICES = 128;

    const Operands<T> data = operands<T>(job);
    const size_t down = divide_up(job->m, Tile::ROWS), across = divide_up(job->n, Tile::COLUMNS), tiles = down * across;
    const size_t places = job->card.multiprocessors, last_wave = tiles % places;
    const bool aligned = job->n % Tile::PACK == 0 && job->k % Tile::PACK == 0;
    const auto waves_cost = [&](size_t blocks, size_t depth) {
        return static_cast<double>(divide_up(blocks, places) * AREA) * (static_cast<double>(depth) + BLOCK_OVERHEAD) /
               efficiency;
    };

    for (size_t slices = 1; slices <= smaller(MAX_SLICES, divide_up(job->k, Tile::DEPTH)); slices++) {
        const size_t sliced = slices > 1 ? last_wave : 0, partial = sliced * slices * AREA;
        const double cost = waves_cost(tiles - sliced, job->k) + waves_cost(sliced * slices, job->k / slices) +
                            (sliced ? ADD_LAUNCH + ADD_ELEMENT * static_cast<double>(partial) : 0);
        if (best.run && cost >= best.cost) continue;
        best = {cost,
                partial * sizeof(T),
                {data.first, data.second, data.out, data.scratch, job->m, job->n, job->k, static_cast<unsigned>(down),
                 static_cast<unsigned>(across), static_cast<unsigned>(tiles - sliced), static_cast<unsigned>(slices)},
                aligned ? run_tiles<Tile, Tile::PACK> : run_tiles<Tile, 1>};
    }
}

template <typename T>
Plan<T> choose_plan(const Job *job) {
    Plan<T> best = {};
    if constexpr (sizeof(T) == 4) { // the efficiencies are those of f32 on Hopper
        consider<Tiling<T, 128, 256, 8, 16, 8>>(job, 0.745, best);
        consider<Tiling<T, 128, 128, 16, 8, 8>>(job, 0.725, best);
        consider<Tiling<T, 64, 128, 16, 4, 8>>(job, 0.68, best);
        consider<Tiling<T, 32, 64, 32, 4, 4>>(job, 0.55, best);
    } else { // an f64 takes two registers, and twice the shared memory
        consider<Tiling<T, 128, 128, 8, 8, 8>>(job, 0.75, best);
        consider<Tiling<T, 32, 64, 16, 4, 4>>(job, 0.55, best);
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
