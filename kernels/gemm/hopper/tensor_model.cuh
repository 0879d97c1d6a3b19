// The tilings that tensor_kernel.cuh can run, and what each is expected to take. Times are in clocks. The constants are
// fitted to measurements of some hundreds of shapes on an H100.
#pragma once

#include <initializer_list>

#include "kernels/gemm/hopper/tensor_kernel.cuh"
#include "kernels/gemm/tiling/padding.cuh"
#include "kernels/gemm/tiling/scheduler.cuh"

namespace hopper {

// Blocks that have no cluster and all start at once fill one GPC after another. That is a group of about this many
// multiprocessors, which fetches a cache line only once if several of them ask for it at the same time.
constexpr unsigned GPC_BLOCKS = 16;

// Shared memory goes first to the epilogue, unless that leaves too few stages for more than two steps.
inline Tiling share_memory(const Job *job, Tiling tiling) {
    constexpr unsigned ENOUGH_STAGES = 4;
    const unsigned band_bytes = tiling.warpgroups * BAND * SWIZZLE_ROW;
    tiling.epilogue_bytes = divide_up(tiling.rows, BAND) * band_bytes;
    while (tiling.most_stages() < ENOUGH_STAGES && job->k > 2 * DEPTH && tiling.epilogue_bytes > band_bytes)
        tiling.epilogue_bytes -= band_bytes;
    tiling.stages = tiling.most_stages();
    return tiling;
}

// The share of their loads that neighbours in a GPC fail to make together. They start in step, and drift apart.
inline double unshared_loads(const Job *job, bool is_one_wave) {
    constexpr double AT_START = 0.206, PER_K = 1.96e-5, IN_MANY_WAVES = 0.494;
    return is_one_wave ? fmin(1, AT_START + PER_K * static_cast<double>(job->k)) : IN_MANY_WAVES;
}

// What a row of a box takes of the L2 cache's bandwidth, if `blocks` of a cluster or `neighbours` in a GPC want it. The
// operand's rows are `length` long.
inline double row_clocks(size_t length, unsigned blocks, unsigned neighbours, double unshared) {
    constexpr double ROW = 2.97, MULTICAST = 1.11, OFF_LINE = 1.34, OFF_SECTOR = 1.55;
    const double alone = ROW * (blocks > 1 ? MULTICAST / blocks : 1);
    const size_t stride_bytes = padded_stride<__half>(length) * sizeof(__half);
    if (stride_bytes % 128 != 0) return alone * (stride_bytes % 32 == 0 ? OFF_LINE : OFF_SECTOR);
    return alone * (unshared + (1 - unshared) / neighbours);
}

// Of limits that work side by side, the tightest counts most. This is their 8-norm.
inline double smooth_maximum(std::initializer_list<double> limits) {
    double sum = 0;
    for (const double limit : limits) {
        const double square = limit * limit;
        sum += square * square * square * square;
    }
    return sqrt(sqrt(sqrt(sum)));
}

inline TileModel tma_model(const Job *job, const Launch &launch) {
    constexpr double PER_ROW_RECEIVED = 1.53, LATENCY = 1790, SHORTEST_STEP = 157;
    constexpr double PER_PIECE = 1170, PER_ELEMENT = 0.0654, PER_ROW_AT_START = 6.58, CLUSTER_START = 670;
    constexpr double PER_UNALIGNED_STORE = 0.106;
    const Tiling &tiling = launch.tiling;
    const unsigned rows = tiling.rows, columns = tiling.columns();
    TileModel tile = cluster_tile<__half>(launch);
    tile.overhead = PER_PIECE + PER_ELEMENT * rows * columns;
    tile.startup =
        PER_ROW_AT_START * (rows + columns) + (tiling.blocks() > 1 ? CLUSTER_START : 0) + padding_clocks<__half>(job);
    if (job->n % WIDEST<__half> != 0)
        tile.startup += PER_UNALIGNED_STORE * static_cast<double>(job->m * job->n) / job->card.multiprocessors;

    // After the kernel that pads the operands, blocks start wherever there is room.
    const bool fills_gpcs = tiling.blocks() == 1 && is_aligned<__half>(job);
    const size_t across = divide_up(job->n, tile.columns);
    const bool is_one_wave = divide_up(job->m, tile.rows) * across <= launch.places;
    if (tiling.blocks() == 1 && is_one_wave) tile.neighbours = GPC_BLOCKS;
    const unsigned share_b = fills_gpcs ? band_height(job, tile) : 1;
    const unsigned share_a = fills_gpcs ? smaller(larger(GPC_BLOCKS / share_b, 1), across) : 1;

    const double tensor_cores = rows * columns * DEPTH / architecture_of(job->card.capability).tensor_f16;
    const double unshared = unshared_loads(job, is_one_wave);
    const double l2_cache =
        static_cast<double>(smaller(rows, job->m)) * row_clocks(job->k, tiling.blocks_across, share_a, unshared) +
        columns * row_clocks(job->n, tiling.blocks_down, share_b, unshared);
    tile.per_k = smooth_maximum({tensor_cores, l2_cache, PER_ROW_RECEIVED * (rows + columns),
                                 LATENCY / (tiling.stages - 1), SHORTEST_STEP}) /
                 DEPTH;
    return tile;
}

// Here a step takes as long as copying and shifting its rows.
inline TileModel shifting_model(const Job *job, const Launch &launch) {
    constexpr double PER_STEP = 275, PER_ROW_OF_A = 3.91, PER_ROW_OF_B = 3.21, PER_SHIFT = 2.79;
    constexpr double PER_PIECE = 700, PER_ELEMENT = 0.012, PER_UNALIGNED_ELEMENT = 0.308, START = 4450;
    const bool shifts_a = job->k % WIDEST<__half> != 0, shifts_b = job->n % WIDEST<__half> != 0;
    TileModel tile = cluster_tile<__half>(launch);
    tile.per_k = (PER_STEP + tile.rows * (PER_ROW_OF_A + (shifts_a ? PER_SHIFT : 0)) +
                  tile.columns * (PER_ROW_OF_B + (shifts_b ? PER_SHIFT : 0))) /
                 DEPTH;
    tile.overhead = PER_PIECE + (shifts_b ? PER_UNALIGNED_ELEMENT : PER_ELEMENT) * tile.rows * tile.columns;
    tile.startup = START;
    return tile;
}

// Calls visit(tiling) for each that has this cluster, unless a smaller one would cover C with as few tiles.
template <typename Visit>
void for_each_tiling(const Job *job, Loader loader, unsigned down, unsigned across, Visit visit) {
    const auto saves_a_tile = [](size_t length, unsigned side, unsigned step) {
        return side == step || divide_up(length, side) < divide_up(length, side - step);
    };
    const unsigned step = larger(SQUARE, 8 * across); // each block loads whole groups of the swizzle
    const unsigned shifters = loader == Loader::SHIFTING ? 1 : 0;
    for (unsigned warpgroups = 1; warpgroups + shifters <= MOST_WARPGROUPS; warpgroups++) {
        const unsigned columns = warpgroups * WARPGROUP_COLUMNS;
        if (!saves_a_tile(job->n, across * columns, across * WARPGROUP_COLUMNS) || (across - 1) * columns >= job->n)
            continue;
        for (unsigned rows = step; rows <= most_rows(shifters > 0 ? MOST_WARPGROUPS : warpgroups); rows += step)
            if (saves_a_tile(job->m, down * rows, down * step) && (down - 1) * rows < job->m)
                visit(share_memory(job, {rows, warpgroups, down, across, 1, loader}));
    }
}

} // namespace hopper
