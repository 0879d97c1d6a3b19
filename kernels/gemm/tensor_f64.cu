// From compute capability 8.0 the tensor cores multiply f64 too, at full precision. On data-centre cards they do so at
// twice the rate of the units that `tuned` uses, and they need fewer loads from shared memory.
//
// One `mma` instruction adds a 16×4 by 4×8 product to sums that are spread over a warp. Think of the warp as 8 groups
// of 4 lanes: lane t of group g gives A[g][t], A[g + 8][t] and B[t][g], and holds columns 2t and 2t + 1 of rows g and
// g + 8 of the sums.
#include "kernels/common/tensor_cores.cuh"
#include "kernels/gemm/tile_loader.cuh"
#include "kernels/gemm/tile_order.cuh"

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

constexpr int DEPTH = 16, MMA_DEPTH = 4;

// A block computes SIDE×SIDE of C, and its warps stand in two rows. Each does DOWN×ACROSS products of 16×8.
template <int SIDE_, int STAGES_>
struct Tiling {
    static constexpr int SIDE = SIDE_, STAGES = STAGES_;
    static constexpr int WARP_ROWS = SIDE / 2, WARP_COLUMNS = 32, DOWN = WARP_ROWS / 16, ACROSS = WARP_COLUMNS / 8;
    static constexpr int WARPS_ACROSS = SIDE / WARP_COLUMNS, THREADS = 32 * 2 * WARPS_ACROSS;

    // Half a warp reads 4 elements from each of 4 rows at once. The padding puts those in different banks.
    struct Stage {
        double a[SIDE][DEPTH + 4], b[DEPTH][SIDE + 4];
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

    __device__ void read(const typename Tile::Stage &stage, int p) {
#pragma unroll
        for (int j = 0; j < Tile::ACROSS; j++) b[j] = stage.b[p + lane()][Tile::warp_left() + 8 * j + group()];
#pragma unroll
        for (int i = 0; i < 2 * Tile::DOWN; i++)
            a[i / 2][i % 2] = stage.a[Tile::warp_top() + 8 * i + group()][p + lane()];
    }
};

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

    template <int WIDTH>
    __device__ void write(Matrix<double> c, size_t top, size_t left) const {
#pragma unroll
        for (int i = 0; i < Tile::DOWN; i++)
#pragma unroll
            for (int j = 0; j < Tile::ACROSS; j++)
#pragma unroll
                for (int e = 0; e < 4; e += WIDTH) {
                    const size_t row = top + Tile::warp_top() + 16 * i + 8 * (e / 2) + group();
                    const size_t column = left + Tile::warp_left() + 8 * j + 2 * lane() + e % 2;
                    Pack<double, WIDTH> pack;
                    for (int w = 0; w < WIDTH; w++) pack.at[w] = at[i][j][e + w];
                    if (c.has(row, column)) store(&c(row, column), pack);
                }
    }
};

// As in `tuned`, the next Stages are on their way from global memory while this one is multiplied, and the next
// Fragment is on its way from shared memory.
template <typename Tile, int WIDTH>
__global__ __launch_bounds__(Tile::THREADS, 1) void gemm_mma(Matrices<double> data, TilePlace tiles) {
    constexpr int SIDE = Tile::SIDE, STAGES = Tile::STAGES, TURNS = DEPTH / MMA_DEPTH;
    auto *const stages = dynamic_shared<typename Tile::Stage>();
    const TilePlace place = place_of_tile<16>(blockIdx.x, tiles);
    const size_t top = size_t{place.down} * SIDE, left = size_t{place.across} * SIDE;
    StageLoader<double, SIDE, SIDE, DEPTH, Tile::THREADS, WIDTH> loader = {data, top, left};
    const auto fill = [&](unsigned stage) { loader.start(stages[stage]), loader.finish(stages[stage]); };
    for (int stage = 0; stage < STAGES - 1; stage++) fill(stage);
    wait_for_copies<STAGES - 2>();
    __syncthreads();

    Sums<Tile> sums;
    Fragment<Tile> fragments[2];
    fragments[0].read(stages[0], 0);
    unsigned now = 0, spare = STAGES - 1;
#pragma unroll 1
    for (size_t steps = divide_up(data.a.columns, DEPTH); steps > 0; steps--) {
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
    sums.template write<WIDTH>(data.c, top, left);
}

template <typename Tile>
TilePlace count_tiles(const Job *job) {
    return {static_cast<unsigned>(divide_up(job->m, Tile::SIDE)), static_cast<unsigned>(divide_up(job->n, Tile::SIDE))};
}

// The elements of C that the busiest multiprocessor gets.
template <typename Tile>
size_t busiest(const Job *job) {
    const TilePlace tiles = count_tiles<Tile>(job);
    return divide_up(size_t{tiles.down} * tiles.across, job->card.multiprocessors) * Tile::SIDE * Tile::SIDE;
}

template <typename Tile>
bool run_tiles(const Job *job, Error *error) {
    const TilePlace tiles = count_tiles<Tile>(job);
    const Grid grid = {size_t{tiles.down} * tiles.across, 1, Tile::THREADS, Tile::SHARED_BYTES};
    const auto kernel = rows_are_aligned<double>(job) ? gemm_mma<Tile, WIDEST<double>> : gemm_mma<Tile, 1>;
    return allow_shared(kernel, grid.shared_bytes, error) &&
           launch(job, error, kernel, grid, matrices<double>(job), tiles);
}

using Large = Tiling<128, 4>;
using Small = Tiling<64, 3>;

bool supports(const Job *job, Error *error) { return can_run(job, gemm_mma<Small, 1>, TENSOR_F64_FROM, error); }

const char *path(const Job *) {
    cudaFuncAttributes compiled;
    const bool tall = cudaFuncGetAttributes(&compiled, gemm_mma<Small, 1>) == cudaSuccess && compiled.ptxVersion >= 90;
    return tall ? "mma 16x8" : "mma 8x8";
}

// Large tiles are a tenth faster, if there are enough to go round and the card has the shared memory for them.
bool run(const Job *job, Error *error) {
    int shared_bytes = 0;
    if (!cuda_ok(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, job->gpu), error))
        return false;
    const bool fits = Large::SHARED_BYTES <= static_cast<size_t>(shared_bytes);
    return fits && 10 * busiest<Large>(job) < 11 * busiest<Small>(job) ? run_tiles<Large>(job, error)
                                                                       : run_tiles<Small>(job, error);
}

} // namespace

extern "C" const Code gemm_tensor_f64 = {.supports = supports, .launch = run, .path = path, .uses_tensor_cores = true};
