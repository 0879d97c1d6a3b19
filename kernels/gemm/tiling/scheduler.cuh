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
    size_t element_bytes, sum_bytes;
    Residence residence;
    unsigned places;              // multiprocessors, or clusters of them
    double per_k;                 // a tile's time for one value of k
    double overhead;              // for starting a piece and storing it
    double solo_penalty = 0;      // the share by which a piece is slower with no other beside it to hide its latency
    double startup = 0;           // before the first piece
    unsigned neighbours = places; // how many tiles in a row can share their loads through a cache
    size_t most_waves = 8;        // of splits
};

// The speed of a kernel with a block for each piece, fitted to its times at some dozens of shapes on an H100.
struct TileSpeed {
    double efficiency;       // its inner loop's share of the peak rate
    double overhead;         // starting a block and storing its tile take as long as this many values of k
    double solo_penalty = 0; // as above; 0 for a block that leaves no room for another
    double startup = 0;      // as above
};

// `Tile` has ROWS, COLUMNS and DEPTH, and `peak` is a rate from the table of architectures.
template <typename Tile, typename T, typename Sum = T>
TileModel model_tile(const Job *job, double peak, TileSpeed speed) {
    const double per_k = Tile::ROWS * Tile::COLUMNS / (peak * speed.efficiency);
    const Residence residence = speed.solo_penalty > 0 ? Residence::SHARED : Residence::ALONE;
    const unsigned places = job->card.multiprocessors;
    return {Tile::ROWS, Tile::COLUMNS,          Tile::DEPTH,        sizeof(T),    sizeof(Sum), residence, places,
            per_k,      speed.overhead * per_k, speed.solo_penalty, speed.startup};
}

// Neighbours load the least if together they cover a square of C. This is the height in tiles that comes nearest.
inline unsigned band_height(const Job *job, const TileModel &tile) {
    unsigned height = 1;
    while (4 * height * height * tile.rows <= tile.neighbours * tile.columns) height *= 2;
    return smaller(height, divide_up(job->m, tile.rows));
}

// The last `split_tiles` are cut into splits of this `depth`.
struct Cut {
    size_t split_tiles, depth;
    double clocks = INFINITY;
};

inline Schedule make_schedule(const Job *job, const TileModel &tile, const Cut &cut) {
    const unsigned down = divide_up(job->m, tile.rows), across = divide_up(job->n, tile.columns);
    const unsigned split_tiles = cut.split_tiles, splits = divide_up(job->k, cut.depth);
    return {job->m,
            job->n,
            job->k,
            cut.depth,
            tile.rows,
            tile.columns,
            down * across - split_tiles,
            split_tiles,
            splits,
            order_tiles(down, across, band_height(job, tile)),
            Divisor(split_tiles)};
}

// The ways to cut a job's tiles of one size, and their times.
struct Cuts {
    const Job *job;
    const TileModel &tile;
    const Architecture &card = architecture_of(job->card.capability);
    const size_t tiles = divide_up(job->m, tile.rows) * divide_up(job->n, tile.columns);

    double piece_clocks(size_t depth) const {
        return static_cast<double>(round_up(depth, tile.depth)) * tile.per_k + tile.overhead;
    }

    // The arithmetic overlaps the operands' way through memory, but only in part if the two take about as long.
    double with_memory(double busy) const {
        const double memory =
            memory_clocks(job, (job->m * job->k + job->k * job->n + job->m * job->n) * tile.element_bytes);
        return tile.startup + sqrt(busy * busy + memory * memory);
    }

    // The busiest place gets its share of the whole tiles, and then `waves` of splits.
    Cut estimate(size_t split_tiles, size_t depth, size_t waves) const {
        constexpr double PER_SPLIT = 15; // the additions to one element come one after another
        const double whole_waves = static_cast<double>(divide_up(tiles - split_tiles, tile.places));
        const double split_waves = static_cast<double>(waves);
        const double busy = whole_waves * piece_clocks(job->k) + split_waves * piece_clocks(depth);
        const size_t splits = divide_up(job->k, depth), partial_sums = split_tiles * splits * tile.rows * tile.columns;
        const double reduction = card.reduction_launch + PER_SPLIT * static_cast<double>(splits) +
                                 memory_clocks(job, partial_sums * tile.sum_bytes);
        return {split_tiles, depth,
                with_memory(busy * (1 + tile.solo_penalty / (whole_waves + split_waves))) + (waves ? reduction : 0)};
    }

    // No cut with splits can take less than this.
    double least_with_splits() const {
        return with_memory(static_cast<double>(tiles) / tile.places * piece_clocks(job->k)) + card.reduction_launch;
    }

    // Calls visit(cut) for each way worth trying to cut the last `rest` tiles.
    template <typename Visit>
    void for_each_cut(size_t rest, Visit visit) const {
        const size_t places = tile.places;
        const auto offer = [&](size_t least_depth, size_t waves) {
            const size_t depth = round_up(least_depth, tile.depth);
            if (depth < job->k)
                visit(estimate(rest, depth, smaller(waves, divide_up(rest * divide_up(job->k, depth), places))));
        };

        // As many equal splits as fill each number of waves; and fewer than fill one, which leave less to add up.
        for (size_t waves = 1; waves <= tile.most_waves; waves++)
            if (const size_t splits = waves * places / rest; splits > 1) offer(divide_up(job->k, splits), waves);
        for (size_t splits = places / rest * 3 / 4; splits > 1; splits = splits * 3 / 4)
            offer(divide_up(job->k, splits), 1);

        // Equal splits leave some places spare. Each tile can give them a short split as well: so short that a place
        // gets through its queue of those while the others do one full split.
        if (const size_t spare = places % rest; tile.residence == Residence::ALONE && spare > 0) {
            const size_t full = places / rest, queue = divide_up(rest, spare);
            const size_t overhead = static_cast<size_t>(tile.overhead / tile.per_k);
            offer(divide_up(queue * (job->k + overhead) - overhead, full * queue + 1), 1);
        }
    }
};

// The best so far of a variant's kernels. `Kernel` is whatever the variant needs in order to launch one.
template <typename Kernel>
struct Choice {
    const Job *job;
    Kernel kernel = {};
    TileModel tile = {};
    Cut cut = {};

    void consider(const TileModel &model, Kernel candidate) {
        const Cuts cuts = {job, model};
        const auto keep_if_better = [&](const Cut &other) {
            if (other.clocks < cut.clocks) kernel = candidate, tile = model, cut = other;
        };
        keep_if_better(cuts.estimate(0, job->k, 0));
        // The GPU may give one multiprocessor several of the longest pieces, if they fit. Such tiles are all cut alike.
        const size_t rest = model.residence == Residence::SHARED ? cuts.tiles : cuts.tiles % model.places;
        if (rest > 0 && cuts.least_with_splits() < cut.clocks) cuts.for_each_cut(rest, keep_if_better);
    }

    Schedule schedule() const { return make_schedule(job, tile, cut); }
};
