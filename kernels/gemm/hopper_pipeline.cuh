// f16 products on Hopper. Its tensor cores finish a 128×256×64 step in about half a microsecond, too fast for the same
// threads to fetch the next one. So the warps specialise:
//
//   one thread      --TMA-->   a ring of stages    --wgmma-->   two warpgroups of 64 rows each
//   (the producer)             in shared memory                 (the consumers)
//
// Each stage has two barriers: `full` ends a phase when its bytes have come, and `empty` when its readers are done.
// A block stays for tile after tile, so the next one's stages are loaded while this one's sums are stored. Blocks work
// in pairs, one above the other, that need the same columns of B: each fetches half, and the TMA delivers it to both.
#pragma once

#include "kernels/common/matrix.cuh"
#include "kernels/common/tensor_cores.cuh"
#include "kernels/common/tma.cuh"
#include "kernels/gemm/tile_order.cuh"

namespace hopper {

constexpr int ROWS = 128, DEPTH = BOX_COLUMNS, PAIR = 2;
constexpr int WARP_ROWS = 16, CONSUMERS = ROWS / WARP_ROWS, THREADS = 32 * (CONSUMERS + 1);

template <int COLUMNS_, int STAGES_>
struct Ring {
    static constexpr int COLUMNS = COLUMNS_, STAGES = STAGES_, BOXES = COLUMNS / BOX_COLUMNS;
    struct Stage {
        Box<ROWS> a;
        Box<DEPTH> b[BOXES];
    } stages[STAGES];
    Barrier full[STAGES], empty[STAGES];

    __device__ void set_up() {
        if (threadIdx.x < STAGES) {
            full[threadIdx.x].set_up(1);
            empty[threadIdx.x].set_up(PAIR * CONSUMERS); // both producers of the pair write to each stage
        }
        sync_cluster();
    }
};

// A place in the ring, and whether this is an even or an odd time round.
template <typename Ring>
struct Cursor {
    unsigned stage = 0, parity = 0;

    __device__ void advance() {
        if (++stage == Ring::STAGES) stage = 0, parity ^= 1;
    }
};

struct Source {
    CUtensorMap a, b;
    TilePlace tiles; // of C; a pair of blocks takes each
};

// The column of A and the row of B at which a step starts.
struct Step {
    int in_a, in_b;
};

// Taken from one lane, it is known to be the same in all, and what follows from it is worked out once for the warp.
__device__ inline int this_warp() { return __shfl_sync(~0u, static_cast<int>(threadIdx.x / 32), 0); }

// Calls `visit(top, left)` for each of this block's tiles.
template <typename Ring, typename Visit>
__device__ void for_each_tile(const Source &source, Visit visit) {
    const unsigned count = source.tiles.down * source.tiles.across;
    for (unsigned tile = blockIdx.x / PAIR; tile < count; tile += gridDim.x / PAIR) {
        const TilePlace place = place_of_tile<8>(tile, source.tiles);
        visit((place.down * PAIR + blockIdx.x % PAIR) * ROWS, place.across * Ring::COLUMNS);
    }
}

// The last warp's work: for each tile, it loads the Steps from `locate(0)` to `locate(steps - 1)`.
template <typename Ring, typename Locate>
__device__ void produce(const Source &source, Ring &ring, int steps, Locate locate) {
    if (threadIdx.x % 32 != 0) return;
    Cursor<Ring> cursor;
    for_each_tile<Ring>(source, [&](int top, int left) {
        for (int number = 0; number < steps; number++, cursor.advance()) {
            const Step step = locate(number);
            auto &stage = ring.stages[cursor.stage];
            Barrier &full = ring.full[cursor.stage];
            ring.empty[cursor.stage].wait_or_crash(cursor.parity ^ 1); // the phase before the first counts as ended
            full.arrive_and_expect(sizeof stage);
            load_box(&stage.a, source.a, top, step.in_a, full);
#pragma unroll
            for (int turn = 0; turn < Ring::BOXES / PAIR; turn++) {
                const int box = turn * PAIR + static_cast<int>(blockIdx.x % PAIR);
                broadcast_box(&stage.b[box], source.b, step.in_b, left + box * BOX_COLUMNS, full, PAIR);
            }
        }
    });
    // The block must outlive the last arrivals at its barriers, some of which come from its partner.
    for (int i = 0; i < Ring::STAGES; i++, cursor.advance()) ring.empty[cursor.stage].wait_or_crash(cursor.parity ^ 1);
}

// Sets `sums` to the product of the next `steps` stages. Each is started before the last is waited for, so the tensor
// cores always have work queued.
//
// Think of a warp as 8 groups of 4 lanes. In each 8 columns of the warp's 16 rows, lane t of group g holds columns 2t
// and 2t + 1 of row g, and then of row g + 8.
template <typename T, typename Ring>
__device__ void multiply(Ring &ring, Cursor<Ring> &cursor, int steps, float (&sums)[Ring::COLUMNS / 2]) {
    const unsigned first_row = this_warp() / 4 * 4 * WARP_ROWS, lane = threadIdx.x % 32;
    unsigned previous = 0;
    const auto release_previous = [&] {
        if (lane < PAIR) ring.empty[previous].arrive_in(lane);
    };
    for (int step = 0; step < steps; step++, cursor.advance()) {
        const auto &stage = ring.stages[cursor.stage];
        const uint64_t a = describe(stage.a.at[first_row]), b = describe(stage.b, sizeof stage.b[0]);
        ring.full[cursor.stage].wait(cursor.parity);
        open_products();
#pragma unroll
        for (int p = 0; p < DEPTH; p += 16) // along A's rows and down B's, in units of 16 bytes
            wgmma<T>(sums, a + p * sizeof(__half) / 16, b + p * SWIZZLE_ROW / 16, step > 0 || p > 0);
        close_products();
        wait_for_products<1>();
        if (step > 0) release_previous();
        previous = cursor.stage;
    }
    wait_for_sums(sums);
    release_previous();
}

inline TilePlace count_tiles(const Job *job, int columns) {
    return {static_cast<unsigned>(divide_up(job->m, PAIR * ROWS)), static_cast<unsigned>(divide_up(job->n, columns))};
}

// How many tiles of this width the busiest pair of multiprocessors gets.
inline size_t count_waves(const Job *job, int columns) {
    const TilePlace tiles = count_tiles(job, columns);
    return divide_up(size_t{tiles.down} * tiles.across, job->card.multiprocessors / PAIR);
}

// Launches kernel(source, arguments...) over the job's C. `Shared` is its shared memory: a Ring, and perhaps more.
template <typename Shared, typename T, typename Kernel, typename... Arguments>
bool launch_pairs(const Job *job, Error *error, Kernel kernel, Matrix<const T> a, Matrix<const T> b,
                  Arguments... arguments) {
    Source source = {{}, {}, count_tiles(job, Shared::COLUMNS)};
    // No more pairs start than are needed to finish in that many waves.
    const size_t pairs = divide_up(size_t{source.tiles.down} * source.tiles.across, count_waves(job, Shared::COLUMNS));
    const Grid grid = {PAIR * pairs, 1, THREADS, sizeof(Shared) + alignof(Shared)};
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {PAIR, 1, 1};
    return map_matrix(&source.a, a.data, a.rows, a.columns, ROWS, error) &&
           map_matrix(&source.b, b.data, b.rows, b.columns, DEPTH, error) &&
           allow_shared(kernel, grid.shared_bytes, error) &&
           launch_with(job, error, cluster, kernel, grid, source, arguments...);
}

} // namespace hopper
