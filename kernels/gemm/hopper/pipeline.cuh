// Products on Hopper. Its tensor cores finish a 256×128×64 step in about half a microsecond, too fast for the same
// threads to fetch the next one. So the warps specialise:
//
//   a thread for each operand   --TMA-->   a ring of stages   --wgmma-->   warpgroups, each with 64 columns of C
//   (the producers)                        in shared memory                (the consumers)
//
// Each stage has two barriers: `full` ends a phase when its bytes have come, and `empty` when its readers are done.
// A block stays for piece after piece, so the next one's stages are loaded while this one's sums are stored.
//
// Blocks may work in a cluster, whose tile is theirs put together. Those side by side need the same rows of A, and
// those above one another the same columns of B. Each fetches a share, and the TMA delivers it to them all (multicast).
#pragma once

#include "kernels/common/dependent_launch.cuh"
#include "kernels/common/hopper/tma.cuh"
#include "kernels/gemm/tiling/scheduler.cuh"

namespace hopper {

constexpr unsigned DEPTH = BOX_COLUMNS, WARPGROUP_COLUMNS = 64, MOST_STAGES = 16;
constexpr unsigned SHARED_BYTES = 227 * 1024, B_BOX_BYTES = DEPTH * SWIZZLE_ROW;

// Shared memory holds these, the ring, what the epilogue needs, and any overhangs of shifting.cuh.
constexpr unsigned RING_START = SWIZZLE_GROUP;
struct Barriers {
    Barrier full[MOST_STAGES], empty[MOST_STAGES];
    Barrier landed[MOST_STAGES]; // for shifting.cuh
};

// What fills the ring: the producers of this file, or those of shifting.cuh, which work in no cluster.
enum class Loader { TMA, SHIFTING };

// A block's tile, its cluster, and its shared memory. A stage has `parts` boxes of A, and then as many of B for each
// warpgroup: an element of `split` takes the room of two in f16.
struct Tiling {
    unsigned rows, warpgroups;
    unsigned blocks_down, blocks_across; // in a cluster; each is a power of two
    unsigned parts;
    Loader loader;
    unsigned epilogue_bytes; // which follow the ring
    unsigned stages;

    __host__ __device__ unsigned columns() const { return warpgroups * WARPGROUP_COLUMNS; }
    __host__ __device__ unsigned blocks() const { return blocks_down * blocks_across; }
    __host__ __device__ unsigned a_bytes() const { return parts * rows * SWIZZLE_ROW; }
    __host__ __device__ unsigned stage_bytes() const { return a_bytes() + parts * warpgroups * B_BOX_BYTES; }
    unsigned overhang_bytes() const { return loader == Loader::SHIFTING ? stage_bytes() / 8 : 0; } // for each stage
    unsigned threads() const { return (warpgroups + (loader == Loader::SHIFTING ? 2 : 1)) * WARPGROUP; }
    unsigned shared_bytes() const { return RING_START + stages * (stage_bytes() + overhang_bytes()) + epilogue_bytes; }
    unsigned most_stages() const {
        return smaller((SHARED_BYTES - RING_START - epilogue_bytes) / (stage_bytes() + overhang_bytes()), MOST_STAGES);
    }
};

// How the blocks of a cluster share the loading of an operand.
struct Sharing {
    unsigned slice;  // the rows of a box that each loads
    unsigned blocks; // a bit for each that shares with the first, numbered along the cluster's rows; 0 for no others
};

// All that a launch tells the pipeline. Every instruction before the first load counts in a small gemm, so the host
// works out what it can.
struct Pipeline {
    CUtensorMap a, b;
    CUtensorMap a_edge; // A again, for the slice that holds its last rows, if that one is short
    Tiling tiling;
    Sharing a_sharing, b_sharing;
    unsigned stage_bytes, blocks; // the Tiling's
    unsigned clusters;
    unsigned part_stride; // the columns of A from one part to the next
    Schedule schedule;
    unsigned edge_rows;
};

// Where this block stands in its cluster. The grid's x and y are those of the cluster, and z counts the clusters.
__device__ inline unsigned block_down() { return blockIdx.y; }
__device__ inline unsigned block_across() { return blockIdx.x; }

// Taken from one lane, a value is known to be the same in all. What follows from it is then worked out once for the
// warp.
__device__ inline unsigned same_in_warp(unsigned value) { return __shfl_sync(~0u, value, 0); }

// One warp's place in the ring: a stage, and whether this is an even or an odd time round.
struct Ring {
    const Pipeline &pipeline;
    const unsigned warp = same_in_warp(threadIdx.x / 32);
    char *const memory = static_cast<char *>(__cvta_shared_to_generic(same_in_warp(shared_address(aligned_shared()))));
    unsigned stage = 0, parity = 0;

    // The first warpgroup has the producers, and the consumers' are counted from the second.
    __device__ bool produces() const { return warp < 4; }
    __device__ unsigned warpgroup() const { return warp / 4 - 1; }

    __device__ Barriers &barriers() const { return *reinterpret_cast<Barriers *>(memory); }
    __device__ char *first_a() const { return memory + RING_START; }
    __device__ char *first_b() const { return first_a() + pipeline.tiling.a_bytes(); }
    __device__ char *end() const { return first_a() + pipeline.tiling.stages * pipeline.stage_bytes; }
    __device__ unsigned offset() const { return stage * pipeline.stage_bytes; } // from the first stage

    __device__ void advance() {
        if (++stage == pipeline.tiling.stages) stage = 0, parity ^= 1;
    }

    __device__ void wait_until_full() const { barriers().full[stage].wait(parity); }

    // The phase before the first counts as ended.
    __device__ void wait_until_empty() const { barriers().empty[stage].wait_or_crash(parity ^ 1); }

    // Each consumer warp tells every block in the cluster.
    __device__ void release(unsigned finished) const {
        if (threadIdx.x % 32 < pipeline.blocks) barriers().empty[finished].arrive_in(threadIdx.x % 32);
    }
};

// Every thread starts with this, and one that has the least else to do acts on it.
__device__ inline void prefetch_maps(const Pipeline &pipeline) {
    if (threadIdx.x != WARPGROUP - 1) return;
    prefetch_map(pipeline.a), prefetch_map(pipeline.b);
    if (pipeline.edge_rows > 0) prefetch_map(pipeline.a_edge);
}

// Every thread says this once, before it uses a barrier or an operand. What comes earlier may overlap a kernel that is
// still preparing the operands.
__device__ inline void start_together(const Pipeline &pipeline) {
    __syncwarp();
    launch_dependents();
    if (pipeline.blocks > 1)
        sync_cluster();
    else
        sync_block();
    wait_for_primary();
}

// The consumers start with this. A warp sets up one barrier at a time, so four share the work.
template <Loader LOADER>
__device__ void set_up_barriers(const Ring &ring) {
    const Pipeline &pipeline = ring.pipeline;
    const unsigned warpgroups = pipeline.tiling.warpgroups;
    if (ring.warpgroup() == 0 && elect_one()) {
#pragma unroll
        for (unsigned i = 0; i < MOST_STAGES; i += 4) {
            ring.barriers().full[i + ring.warp % 4].set_up(LOADER == Loader::TMA ? 1 + warpgroups : WARPGROUP);
            if (LOADER == Loader::SHIFTING) ring.barriers().landed[i + ring.warp % 4].set_up(WARPGROUP);
            ring.barriers().empty[i + ring.warp % 4].set_up(pipeline.blocks * warpgroups * WARPGROUP / 32);
        }
        publish_barriers();
    }
    start_together(pipeline);
}

// Calls `visit(piece, top, left, steps)` for each of the cluster's pieces, with the corner of this block's share of it.
template <typename Visit>
__device__ void for_each_piece(const Pipeline &pipeline, Piece piece, Visit visit) {
    for (unsigned number = blockIdx.z;; piece = pipeline.schedule.piece(number)) {
        visit(piece, static_cast<unsigned>(piece.top) + block_down() * pipeline.tiling.rows,
              static_cast<unsigned>(piece.left) + block_across() * pipeline.tiling.columns(),
              (static_cast<unsigned>(piece.depth) + DEPTH - 1) / DEPTH);
        number += pipeline.clusters;
        if (number >= pipeline.schedule.pieces()) return;
    }
}

// What a producer asks for in each step of a piece. The TMA takes several times as long over a row outside the matrix
// as over one inside, so those are left out. Whatever lies in their place goes only into sums that are not stored.
struct Request {
    const CUtensorMap *map;
    unsigned boxes;
    unsigned bytes; // that arrive here, from all the blocks that share them
};

template <unsigned PARTS>
__device__ Request request_of_a(const Pipeline &pipeline, unsigned top, unsigned slice) {
    const int rows = static_cast<int>(pipeline.schedule.m - top), own_rows = rows - static_cast<int>(slice);
    const unsigned arriving = min(static_cast<unsigned>(max(rows, 0)), pipeline.tiling.rows);
    return {own_rows < static_cast<int>(pipeline.a_sharing.slice) ? &pipeline.a_edge : &pipeline.a,
            own_rows > 0 ? PARTS : 0, PARTS * arriving * SWIZZLE_ROW};
}

template <unsigned PARTS>
__device__ Request request_of_b(const Pipeline &pipeline, unsigned first_column) {
    const int columns = static_cast<int>(PARTS * pipeline.schedule.n - first_column);
    const unsigned boxes = min(static_cast<unsigned>(max(columns, 0) + BOX_COLUMNS - 1) / BOX_COLUMNS, PARTS);
    return {&pipeline.b, boxes, boxes * B_BOX_BYTES};
}

// Fills a box in each stage, or one for each part: A's, or else those of B from `first_box` on.
template <unsigned PARTS, bool OF_A>
__device__ void feed(Ring &ring, unsigned first_box) {
    const Pipeline &pipeline = ring.pipeline;
    const Tiling &tiling = pipeline.tiling;
    const Sharing &sharing = OF_A ? pipeline.a_sharing : pipeline.b_sharing;
    const unsigned box_bytes = OF_A ? tiling.rows * SWIZZLE_ROW : B_BOX_BYTES;
    const unsigned slice = sharing.slice * (OF_A ? block_across() : block_down());
    const unsigned blocks = sharing.blocks << (OF_A ? block_down() * tiling.blocks_across : block_across());
    char *const boxes = (OF_A ? ring.first_a() : ring.first_b() + first_box * B_BOX_BYTES) + slice * SWIZZLE_ROW;
    const Piece first = pipeline.schedule.piece(blockIdx.z);
    start_together(pipeline);
    if (!elect_one()) return;

    for_each_piece(pipeline, first, [&](const Piece &piece, unsigned top, unsigned left, unsigned steps) {
        const unsigned column = PARTS * left + first_box * BOX_COLUMNS;
        const Request request =
            OF_A ? request_of_a<PARTS>(pipeline, top, slice) : request_of_b<PARTS>(pipeline, column);
        unsigned p = piece.start;
#pragma unroll 1
        do {
            Barrier &full = ring.barriers().full[ring.stage];
            ring.wait_until_empty();
#pragma unroll
            for (unsigned part = 0; part < PARTS; part++)
                if (part < request.boxes)
                    load_box(boxes + ring.offset() + part * box_bytes, *request.map, slice + (OF_A ? top : p),
                             OF_A ? p + part * pipeline.part_stride : column + part * BOX_COLUMNS, full, blocks);
            full.arrive_and_expect(request.bytes);
            ring.advance();
            p += DEPTH;
        } while (--steps > 0);
    });
    // The block must outlive the last arrivals at its barriers, some of which come from other blocks.
#pragma unroll 1
    for (unsigned i = 0; i < tiling.stages; i++, ring.advance()) ring.wait_until_empty();
}

// A small tile's step is over too soon for one thread to ask for it all. So the first warp loads A, and each of the
// next loads B for one warpgroup.
template <unsigned PARTS>
__device__ void produce(Ring &ring) {
    if (ring.warp == 0)
        feed<PARTS, true>(ring, 0);
    else if (ring.warp <= ring.pipeline.tiling.warpgroups)
        feed<PARTS, false>(ring, (ring.warp - 1) * PARTS);
    else
        start_together(ring.pipeline);
}

// How many clusters of this size the GPU holds at once. One of more than two blocks must find room within a GPC, so
// some multiprocessors are left over.
template <typename Kernel>
unsigned count_clusters(const Job *job, Kernel kernel, unsigned blocks) {
    if (blocks <= 2) return job->card.multiprocessors / blocks;
#if CUDART_VERSION < 12000
    return (void)kernel, 0;
#else
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {blocks, 1, 1};
    const cudaLaunchConfig_t configuration = {blocks, WARPGROUP, SHARED_BYTES, nullptr, &cluster, 1};
    int count = 0;
    Error ignored = {};
    return allow_shared(kernel, SHARED_BYTES, &ignored) &&
                   cudaOccupancyMaxActiveClusters(&count, kernel, &configuration) == cudaSuccess
               ? count
               : 0;
#endif
}

// A Tiling, and how many of its clusters the GPU holds at once.
struct Launch {
    Tiling tiling;
    unsigned places;
};

// What the scheduler needs to know of a Launch, but for its times. A cluster's tiles count as one.
template <typename T>
TileModel cluster_tile(const Launch &launch) {
    const Tiling &tiling = launch.tiling;
    return {tiling.rows * tiling.blocks_down,
            tiling.columns() * tiling.blocks_across,
            DEPTH,
            sizeof(T),
            sizeof(float),
            Residence::PERSISTENT,
            launch.places};
}

template <typename A, typename B>
bool map_operands(Pipeline *pipeline, Matrix<const A> a, Matrix<const B> b, Error *error) {
    return map_matrix(&pipeline->a, a, pipeline->a_sharing.slice, error) &&
           (pipeline->edge_rows == 0 || map_matrix(&pipeline->a_edge, a, pipeline->edge_rows, error)) &&
           map_matrix(&pipeline->b, b, pipeline->b_sharing.slice, error);
}

// Launches kernel(pipeline, arguments...). It starts early if it `follows` a kernel of the same job.
template <typename A, typename B, typename Kernel, typename... Arguments>
bool launch_pipeline(const Job *job, Error *error, Kernel kernel, bool follows, const Launch &launch,
                     const Schedule &schedule, Matrix<const A> a, Matrix<const B> b, Arguments... arguments) {
    const Tiling &tiling = launch.tiling;
    // No more clusters start than are needed to finish in that many waves.
    const size_t waves = divide_up(schedule.pieces(), launch.places);
    const unsigned clusters =
        schedule.split_tiles ? smaller(schedule.pieces(), launch.places) : divide_up(schedule.pieces(), waves);
    Pipeline pipeline = {{},
                         {},
                         {},
                         tiling,
                         {tiling.rows / tiling.blocks_across},
                         {DEPTH / tiling.blocks_down},
                         tiling.stage_bytes(),
                         tiling.blocks(),
                         clusters,
                         static_cast<unsigned>(a.columns / tiling.parts),
                         schedule};
    for (unsigned x = 0; tiling.blocks_across > 1 && x < tiling.blocks_across; x++) pipeline.a_sharing.blocks |= 1 << x;
    for (unsigned y = 0; tiling.blocks_down > 1 && y < tiling.blocks_down; y++)
        pipeline.b_sharing.blocks |= 1 << y * tiling.blocks_across;
    pipeline.edge_rows = a.rows % pipeline.a_sharing.slice;
    const dim3 cluster(tiling.blocks_across, tiling.blocks_down);
    const Grid grid = {cluster.x, cluster.y, tiling.threads(), tiling.shared_bytes(), clusters};
    return (tiling.loader != Loader::TMA || map_operands(&pipeline, a, b, error)) &&
           allow_shared(kernel, SHARED_BYTES, error) &&
           launch_with(job, error, {cluster, follows}, kernel, grid, pipeline, arguments...);
}

} // namespace hopper
