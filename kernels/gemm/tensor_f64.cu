// From compute capability 8.0 the tensor cores multiply f64 too, at full precision. On data-centre cards they do so at
// twice the rate of the units that `tuned` uses, and they need fewer loads from shared memory.
//
// One `mma` instruction adds a 16×4 by 4×8 product to sums that are spread over a warp. Think of the warp as 8 groups
// of 4 lanes: lane t of group g gives A[g][t], A[g + 8][t] and B[t][g], and holds columns 2t and 2t + 1 of rows g and
// g + 8 of the sums.
#include "kernels/common/tensor_cores.cuh"
#include "kernels/gemm/tiling/reduce_splits.cuh"
#include "kernels/gemm/tiling/scheduler.cuh"
#include "kernels/gemm/tiling/tile_loader.cuh"

namespace {

// Before Hopper, the instruction takes only 8 rows.
__device__ inline void mma(double (&sums)[4], const double (&a)[2], double b) {
    if constexpr (COMPILED_FOR >= 90) {
        asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
            : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
            : "d"(a[0]), "d"(a[1]), "d"(b));
    } else if constexpr (COMPILED_FOR >= TENSOR_F64_FROM) {
        for (int half = 0; half < 2; half++)
            asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                : "+d"(sums[2 * half]), "+d"(sums[2 * half + 1])
                : "d"(a[half]), "d"(b));
    }
}

constexpr int MMA_DEPTH = 4;

// Half a warp reads 4 elements from each of 4 rows at once. Each of those rows keeps its fours in another order, which
// puts them in different banks. Padding would too, but cp.async is slower into rows that do not start on a line.
template <int ROWS, int COLUMNS>
struct SwizzledTile {
    static constexpr unsigned LINE = 16; // the order repeats after this many columns
    double at[ROWS][COLUMNS];

    __device__ double *place(unsigned row, unsigned column, unsigned down) {
        return &at[row][column ^ (row + down % 4) % 4 * 4] + down * COLUMNS;
    }

    // `down` and `across` are constants. Kept apart from the thread's own place, they become part of the instruction.
    __device__ double read(unsigned row, unsigned column, unsigned down, unsigned across) {
        return place(row, column + across % LINE, down)[across / LINE * LINE];
    }
};

// A block computes ROWS×COLUMNS of C, and each warp WARP_ROWS×WARP_COLUMNS of that, as DOWN×ACROSS products of 16×8.
// Shared memory holds STAGES steps, of DEPTH values of k each.
template <int ROWS_, int COLUMNS_, int WARP_ROWS, int WARP_COLUMNS, int DEPTH_, int STAGES_>
struct Tiling {
    static constexpr int ROWS = ROWS_, COLUMNS = COLUMNS_, DEPTH = DEPTH_, STAGES = STAGES_;
    static constexpr int DOWN = WARP_ROWS / 16, ACROSS = WARP_COLUMNS / 8;
    static constexpr int WARPS_ACROSS = COLUMNS / WARP_COLUMNS, THREADS = 32 * (ROWS / WARP_ROWS) * WARPS_ACROSS;

    struct Stage {
        SwizzledTile<ROWS, DEPTH> a;
        SwizzledTile<DEPTH, COLUMNS> b;
    };
    static constexpr size_t SHARED_BYTES = STAGES * sizeof(Stage);

    static __device__ unsigned warp_top() { return threadIdx.x / 32 / WARPS_ACROSS * WARP_ROWS; }
    static __device__ unsigned warp_left() { return threadIdx.x / 32 % WARPS_ACROSS * WARP_COLUMNS; }
};

__device__ unsigned group() { return threadIdx.x % 32 / 4; }
__device__ unsigned lane() { return threadIdx.x % 4; }

// This thread's values of A and B for 4 values of k.
template <typename Tile>
struct Fragment {
    double a[Tile::DOWN][2], b[Tile::ACROSS];

    __device__ void read(typename Tile::Stage &stage, int p) {
#pragma unroll
        for (int j = 0; j < Tile::ACROSS; j++) b[j] = stage.b.read(lane(), Tile::warp_left() + group(), p, 8 * j);
#pragma unroll
        for (int i = 0; i < 2 * Tile::DOWN; i++)
            a[i / 2][i % 2] = stage.a.read(Tile::warp_top() + group(), lane(), 8 * i, p);
    }
};

// A group has ACROSS eights of a row, from `left` on, and each lane a pair from every eight.
template <int ACROSS>
__device__ void write_pairs(Matrix<double> tile, unsigned row, unsigned left, const Pack<double, 2> (&pairs)[ACROSS]) {
#pragma unroll
    for (int j = 0; j < ACROSS; j++)
        if (const unsigned column = left + 8 * j + 2 * lane(); tile.has(row, column))
            store(&tile(row, column), pairs[j]);
}

// The same for a row that may start anywhere. Memory takes a part of a 32-byte sector more slowly than a whole one. So
// the lanes trade elements until each has every fourth. Those in the row's first sector then store one early, after
// which the group fills a sector with each store.
template <int ACROSS>
__device__ void write_sectors(Matrix<double> tile, unsigned row, unsigned left,
                              const Pack<double, 2> (&pairs)[ACROSS]) {
    const bool is_left = lane() < 2;
    double own[2 * ACROSS];
#pragma unroll
    for (int j = 0; j < ACROSS; j++) {
        const double traded = __shfl_xor_sync(~0u, is_left ? pairs[j].at[1] : pairs[j].at[0], 2);
        own[2 * j] = is_left ? pairs[j].at[0] : traded, own[2 * j + 1] = is_left ? traded : pairs[j].at[1];
    }
    const unsigned first = lane() % 2 * 2 + lane() / 2;
    const bool is_ahead = first + reinterpret_cast<uintptr_t>(&tile(row, left)) / sizeof(double) % 4 < 4;
    const int columns = row < tile.rows ? static_cast<int>(tile.columns - left - first) : 0;
    double *const to = &tile(row, left + first);
    if (is_ahead && columns > 0) *to = own[0];
    const int skipped = is_ahead ? 4 : 0;
#pragma unroll
    for (int i = 0; i < 2 * ACROSS; i++)
        if (skipped + 4 * i < min(columns, 8 * ACROSS))
            to[skipped + 4 * i] = is_ahead ? own[(i + 1) % (2 * ACROSS)] : own[i];
}

// This thread's elements of C.
template <typename Tile>
struct Sums {
    double at[Tile::DOWN][Tile::ACROSS][4] = {};

    __device__ void add(const Fragment<Tile> &fragment) {
#pragma unroll
        for (int i = 0; i < Tile::DOWN; i++)
#pragma unroll
            for (int j = 0; j < Tile::ACROSS; j++) mma(at[i][j], fragment.a[i], fragment.b[j]);
    }

    template <bool IN_PAIRS>
    __device__ void write(Matrix<double> tile) const {
#pragma unroll
        for (int i = 0; i < 2 * Tile::DOWN; i++) {
            Pack<double, 2> pairs[Tile::ACROSS];
#pragma unroll
            for (int j = 0; j < Tile::ACROSS; j++) pairs[j] = {at[i / 2][j][i % 2 * 2], at[i / 2][j][i % 2 * 2 + 1]};
            const unsigned row = Tile::warp_top() + 8 * i + group();
            if constexpr (IN_PAIRS)
                write_pairs(tile, row, Tile::warp_left(), pairs);
            else
                write_sectors(tile, row, Tile::warp_left(), pairs);
        }
    }
};

// As in `tuned`, the next Stages are on their way from global memory while this one is multiplied, and the next
// Fragment is on its way from shared memory.
template <typename Tile, int WIDTH>
__global__ __launch_bounds__(Tile::THREADS, 1) void gemm_mma(Matrices<double> data, Schedule schedule,
                                                             double *partial) {
    constexpr int DEPTH = Tile::DEPTH, STAGES = Tile::STAGES, TURNS = DEPTH / MMA_DEPTH;
    auto *const stages = dynamic_shared<typename Tile::Stage>();
    const Piece piece = schedule.piece(blockIdx.x);
    launch_dependents();
    StageLoader<double, Tile, WIDTH> loader(data, piece);
    const auto fill = [&](unsigned stage) { loader.start(stages[stage]), loader.finish(stages[stage]); };
    for (int stage = 0; stage < STAGES - 1; stage++) fill(stage);
    wait_for_copies<STAGES - 2>();
    __syncthreads();

    Sums<Tile> sums;
    Fragment<Tile> fragments[2];
    fragments[0].read(stages[0], 0);
    unsigned now = 0, spare = STAGES - 1;
#pragma unroll 1
    for (size_t steps = divide_up(piece.depth, DEPTH); steps > 0; steps--) {
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++) {
            if (turn == TURNS - 1) { // the last Fragment of this Stage has been read
                wait_for_copies<STAGES - 2>();
                __syncthreads();
                spare = now;
                now = (now + 1) % STAGES;
            }
            fragments[(turn + 1) % 2].read(stages[now], (turn + 1) % TURNS * MMA_DEPTH);
            if (turn == 0) fill(spare);
            sums.add(fragments[turn % 2]);
        }
    }
    wait_for_copies<0>(); // the last copies bring only zeros, but must not outlive the block
    const Matrix<double> tile = schedule.destination(piece, data.c.data, partial);
    if (WIDTH == 2 || tile.stride % 2 == 0)
        sums.template write<true>(tile);
    else
        sums.template write<false>(tile);
}

template <typename Tile>
bool run_tiles(const Job *job, const Schedule &schedule, Error *error) {
    const Operands<double> data = operands<double>(job);
    const Grid grid = {schedule.pieces(), 1, Tile::THREADS, Tile::SHARED_BYTES};
    const bool aligned = job->n % WIDEST<double> == 0 && job->k % WIDEST<double> == 0;
    const auto kernel = aligned ? gemm_mma<Tile, WIDEST<double>> : gemm_mma<Tile, 1>;
    return allow_shared(kernel, grid.shared_bytes, error) &&
           launch(job, error, kernel, grid, matrices<double>(job), schedule, data.scratch) &&
           reduce_splits(job, schedule, data.scratch, data.out, error);
}

using Plan = Choice<bool (*)(const Job *, const Schedule &, Error *)>;

// What loading an element costs besides, if rows of this length do not all start on a cache line. Small tiles load the
// most, and so lose the most.
double off_line_clocks(size_t length) {
    constexpr double OFF_LINE = 0.028, OFF_SECTOR = 0.1;
    const size_t bytes = length * sizeof(double);
    return bytes % 128 == 0 ? 0 : bytes % 32 == 0 ? OFF_LINE : OFF_SECTOR;
}

template <typename Tile>
void consider(TileSpeed speed, Plan &best) {
    const Job *const job = best.job;
    int shared_bytes = 0;
    cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, job->gpu);
    if (Tile::SHARED_BYTES > larger(shared_bytes, 99 * 1024)) return; // every card from 8.0 has that much
    TileModel tile = model_tile<Tile, double>(job, architecture_of(job->card.capability).tensor_f64, speed);
    tile.per_k += Tile::ROWS * off_line_clocks(job->k) + Tile::COLUMNS * off_line_clocks(job->n);
    // Splits that find no room beside the others would run afterwards, alone and slowly.
    if (tile.residence == Residence::SHARED)
        tile.most_waves = smaller(tile.most_waves, larger(1, shared_bytes / Tile::SHARED_BYTES));
    best.consider(tile, run_tiles<Tile>);
}

using Small = Tiling<32, 16, 16, 8, 32, 4>;

Plan choose_plan(const Job *job) {
    Plan best = {job};
    // Each row gives a block's tile, a warp's share of it, the depth of a step and the number of stages.
    consider<Tiling<128, 128, 64, 32, 16, 4>>({0.97, 75}, best);
    consider<Tiling<96, 128, 48, 32, 16, 4>>({0.95, 70}, best);
    consider<Tiling<64, 128, 32, 32, 16, 4>>({0.95, 57, 0.125}, best);
    consider<Tiling<128, 64, 32, 32, 16, 4>>({0.95, 57, 0.125}, best);
    consider<Tiling<96, 64, 48, 32, 16, 4>>({0.93, 40, 0.2}, best);
    consider<Tiling<64, 64, 32, 32, 16, 4>>({0.91, 15, 0.23}, best);
    consider<Tiling<64, 32, 32, 16, 16, 4>>({0.71, 26, 0.49}, best);
    consider<Tiling<32, 64, 16, 32, 16, 4>>({0.87, 81, 0.69}, best);
    consider<Tiling<32, 32, 16, 16, 32, 4>>({0.59, 38, 0.38}, best);
    consider<Small>({0.34, 78, 0.02}, best);
    return best;
}

bool supports(const Job *job, Error *error) {
    return require_tensor_cores(job, TYPE_F64, TENSOR_F64_FROM, error) &&
           can_run(job, gemm_mma<Small, 1>, TENSOR_F64_FROM, error);
}

size_t scratch_bytes(const Job *job) { return choose_plan(job).schedule().partial_sums() * sizeof(double); }

const char *path(const Job *) {
    cudaFuncAttributes compiled;
    const bool tall = cudaFuncGetAttributes(&compiled, gemm_mma<Small, 1>) == cudaSuccess && compiled.ptxVersion >= 90;
    return tall ? "mma 16x8" : "mma 8x8";
}

bool run(const Job *job, Error *error) {
    const Plan plan = choose_plan(job);
    return plan.kernel(job, plan.schedule(), error);
}

} // namespace

extern "C" const Code gemm_tensor_f64 = {
    .supports = supports, .scratch_bytes = scratch_bytes, .launch = run, .path = path, .uses_tensor_cores = true};
