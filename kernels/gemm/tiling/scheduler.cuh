// Chooses the Schedule for `tuned`, `tensor` and `split`, by estimating the time of each that makes sense.
//
// Large tiles are the most efficient, but there may be too few to go round: 288 tiles on 132 multiprocessors take as
// long as 396. So the tiles of the last, partly filled wave may be cut along k. That costs a second kernel, and the
// partial sums' way through memory.
#pragma once

#include <math.h>

#include "kernels/gemm/tiling/architectures.cuh"
#include "kernels/gemm/tiling/schedule.cuh"

// How a kernel's pieces get their turns on the multiprocessors.
enum class Residence {
    ALONE,      // a block for each piece, which starts when a multiprocessor falls free
    SHARED,     // likewise, but several fit a multiprocessor, and so they cannot wait to fill a gap
    PERSISTENT, // a block for each multiprocessor, which takes piece after piece in a fixed order
};

// What the scheduler needs to know of a kernel with one size of tile. Times are in clocks.
struct TileModel {
    unsigned rows, columns, depth; // of a tile, and of a step along k
    size_t sum_bytes;
    Residence residence;
    unsigned places;         // multiprocessors, or clusters of them
    double per_k;            // a tile's time for one value of k
    double overhead;         // for starting a piece and storing it
    double solo_penalty = 0; // the share by which a piece is slower with no other beside it to hide its latency
};

// What a kernel with a block for each piece was measured to do on Hopper.
struct TileSpeed {
    double efficiency;       // its inner loop's share of the peak rate
    double overhead;         // starting a block and storing its tile take as long as this many values of k
    double solo_penalty = 0; // as above; 0 for a block that leaves no room for another
};

// `Tile` has ROWS, COLUMNS and DEPTH, and `peak` is a rate from the table of architectures.
template <typename Tile, typename Sum>
TileModel model_tile(const Job *job, double peak, TileSpeed speed) {
    const double per_k = Tile::ROWS * Tile::COLUMNS / (peak * speed.efficiency);
    const Residence residence = speed.solo_penalty > 0 ? Residence::SHARED : Residence::ALONE;
    const unsigned places = job->card.multiprocessors;
    return {Tile::ROWS, Tile::COLUMNS, Tile::DEPTH, sizeof(Sum), residence, places, per_k, speed.overhead * per_k, speed.solo_penalty};
}

struct Estimate {
    Schedule schedule;
    double clocks = INFINITY;
};

// The tiles that whole waves leave over are cut into splits that are at least `least_depth` deep.
inline Schedule make_schedule(const Job *job, const TileModel &tile, size_t least_depth) {
    constexpr unsigned BAND_ROWS = 2048, MOST_BAND = 16;
    const unsigned down = divide_up(job->m, tile.rows), across = divide_up(job->n, tile.columns), tiles = down * across;
    const unsigned band = smaller(smaller(divide_up(BAND_ROWS, tile.rows), MOST_BAND), down);
    const size_t depth = smaller(round_up(least_depth, tile.depth), job->k);
    const unsigned splits = divide_up(job->k, depth);
    const unsigned split_tiles = splits == 1 ? 0 : tile.residence == Residence::SHARED ? tiles : tiles % tile.places;
    return {job->m, job->n, job->k, depth, tile.rows, tile.columns, tiles - split_tiles, split_tiles, splits, order_tiles(down, across, band), Divisor(split_tiles)};
}

// The busiest place gets its share of the whole tiles, and then `waves` of splits.
inline Estimate estimate(const Job *job, const TileModel &tile, const Schedule &schedule, size_t waves) {
    const Architecture &card = architecture_of(job->card.capability);
    const auto pieces_of = [&](size_t count, size_t depth) {
        return static_cast<double>(count) * (static_cast<double>(depth) * tile.per_k + tile.overhead);
    };
    const size_t whole_waves = divide_up(schedule.whole, tile.places);
    const double busy = pieces_of(whole_waves, job->k) + pieces_of(waves, schedule.split_depth);
    const double partial_bytes = static_cast<double>(schedule.partial_sums() * tile.sum_bytes);
    const double reduction = card.reduction_launch + partial_bytes / (card.partial_bytes * job->card.multiprocessors);
    return {schedule, busy * (1 + tile.solo_penalty / static_cast<double>(whole_waves + waves)) + (waves ? reduction : 0)};
}

inline Estimate best_schedule(const Job *job, const TileModel &tile) {
    constexpr size_t MOST_WAVES = 8;
    Estimate best = estimate(job, tile, make_schedule(job, tile, job->k), 0);
    const size_t places = tile.places, rest = make_schedule(job, tile, 1).split_tiles;
    if (rest == 0) return best;
    const auto consider = [&](size_t least_depth, size_t waves) {
        const Estimate other = estimate(job, tile, make_schedule(job, tile, least_depth), waves);
        if (other.clocks < best.clocks) best = other;
    };

    // As many equal splits as fill each number of waves; and fewer than fill one, which leave less to add up.
    for (size_t waves = 1; waves <= MOST_WAVES; waves++)
        if (const size_t splits = waves * places / rest; splits > 1) consider(divide_up(job->k, splits), waves);
    for (size_t splits = places / rest * 3 / 4; splits > 1; splits = splits * 3 / 4) consider(divide_up(job->k, splits), 1);

    // Equal splits leave some places spare. Each tile can give them a short split as well: so short that a place gets
    // through its queue of those while the others do one full split.
    if (const size_t spare = places % rest; tile.residence == Residence::ALONE && spare > 0) {
        const size_t full = places / rest, queue = divide_up(rest, spare);
        const size_t overhead = static_cast<size_t>(tile.overhead / tile.per_k);
        consider(divide_up(queue * (job->k + overhead) - overhead, full * queue + 1), 1);
    }
    return best;
}

// The best so far of a variant's kernels. `Kernel` is whatever the variant needs in order to launch one.
template <typename Kernel>
struct Choice : Estimate {
    Kernel kernel = {};

    void consider(const Job *job, const TileModel &tile, Kernel candidate) {
        const Estimate other = best_schedule(job, tile);
        if (other.clocks < clocks) *this = {other, candidate};
    }
};
