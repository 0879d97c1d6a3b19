// The device code of the tuned gemm. tuned.cu explains it, and chooses its parameters.
#pragma once

#include "kernels/common/copy.cuh"
#include "kernels/common/dependent_launch.cuh"
#include "kernels/gemm/tiling/schedule.cuh"

// A block computes ROWS×COLUMNS of C, and each thread computes EACH_ROWS×EACH_COLUMNS of that. Shared memory holds
// STAGES steps, of DEPTH values of k each. A warp's threads stand in 4 rows of 8, and take turns at packs of elements,
// so that what a warp reads from shared memory at once is contiguous.
//
// A small tile has work for too few warps to hide latency. So a block may have several TEAMS, each of which computes
// the whole tile for its own share of every step.
template <typename Number, int ROWS_, int COLUMNS_, int EACH_ROWS_, int EACH_COLUMNS_, int DEPTH_, int STAGES_,
          int TEAMS_ = 1>
struct Tiling {
    using T = Number;
    static constexpr int ROWS = ROWS_, COLUMNS = COLUMNS_, EACH_ROWS = EACH_ROWS_, EACH_COLUMNS = EACH_COLUMNS_;
    static constexpr int DEPTH = DEPTH_, STAGES = STAGES_, TEAMS = TEAMS_, TEAM_DEPTH = DEPTH / TEAMS;
    static constexpr int AREA = ROWS * COLUMNS, TEAM_THREADS = AREA / (EACH_ROWS * EACH_COLUMNS);
    static constexpr int THREADS = TEAMS * TEAM_THREADS;
    static constexpr int PACK = WIDEST<T>, LANES_DOWN = 4, LANES_ACROSS = 8;
    static constexpr int WARPS_ACROSS = COLUMNS / (LANES_ACROSS * EACH_COLUMNS);
    static constexpr int A_LANES = smaller(DEPTH / 2, 8); // that load neighbours in a row of A

    static __device__ unsigned team() { return TEAMS > 1 ? threadIdx.x / TEAM_THREADS : 0; }
    static __device__ unsigned member() { return TEAMS > 1 ? threadIdx.x % TEAM_THREADS : threadIdx.x; }

    // Where in the tile this thread's elements start, if it takes `width` neighbouring columns at a turn.
    static __device__ int first_row() {
        const int warp = static_cast<int>(member() / 32 / WARPS_ACROSS);
        const int lane = static_cast<int>(threadIdx.x % 2 + threadIdx.x / 16 % 2 * 2);
        return warp * LANES_DOWN * EACH_ROWS + lane * PACK;
    }
    static __device__ int first_column(int width) {
        const int warp = static_cast<int>(threadIdx.x / 32 % WARPS_ACROSS);
        const int lane = static_cast<int>(threadIdx.x / 2 % LANES_ACROSS);
        return warp * LANES_ACROSS * EACH_COLUMNS + lane * width;
    }
    // How far from there its i-th row and j-th column lie.
    static __device__ int down(int i) { return i / PACK * PACK * LANES_DOWN + i % PACK; }
    static __device__ int across(int j, int width) { return j / width * width * LANES_ACROSS + j % width; }

    // If C cannot be written in packs, threads take turns at single columns, so that a warp's stores still join up.
    // B's columns are then shuffled on their way into shared memory, to the slots where a thread reads them as a pack.
    template <int WIDTH>
    static __device__ unsigned slot(unsigned column) {
        constexpr unsigned GROUP = LANES_ACROSS * PACK;
        if (WIDTH == PACK) return column;
        return column / GROUP * GROUP + column % LANES_ACROSS * PACK + column % GROUP / LANES_ACROSS;
    }
};

// One step of k in shared memory. A is transposed, so that a thread's rows are neighbours, and padded, so that the
// threads that transpose it write to different banks.
template <typename Tile>
struct alignas(16) Stage {
    static constexpr int PADDED_ROWS = Tile::ROWS + 32 / Tile::A_LANES;
    typename Tile::T a[Tile::DEPTH][PADDED_ROWS], b[Tile::DEPTH][Tile::COLUMNS];
};

// Carries this thread's share of each Stage from global memory: A by single elements, since it is transposed on the
// way, and B by WIDTH at a time.
//
// It works out no bounds as it goes. Rows beyond A read its last one again, and columns beyond B are not read: the
// sums of neither are stored. The step of k that is not whole is taken first.
template <typename Tile, int WIDTH>
struct TileLoader {
    using T = typename Tile::T;
    // The threads stand in rows of this many LANES, and cover the Stage in several passes.
    static constexpr int A_LANES = Tile::A_LANES, A_ROWS = Tile::THREADS / A_LANES;
    static constexpr int B_LANES = Tile::COLUMNS / WIDTH, B_ROWS = Tile::THREADS / B_LANES;
    static constexpr int A_DOWN = Tile::ROWS / A_ROWS, A_ACROSS = Tile::DEPTH / A_LANES, B_DOWN = Tile::DEPTH / B_ROWS;

    const int a_row = threadIdx.x / A_LANES, a_column = threadIdx.x % A_LANES;
    const int b_row = threadIdx.x / B_LANES, b_column = threadIdx.x % B_LANES * WIDTH;
    const T *a[A_DOWN], *b;
    size_t n;
    bool b_exists;
    Copy<T, 1> a_copies[A_DOWN][A_ACROSS];
    Copy<T, WIDTH> b_copies[B_DOWN];

    __device__ TileLoader(const Matrices<T> &data, const Piece &piece) : n(data.b.stride) {
#pragma unroll
        for (int i = 0; i < A_DOWN; i++)
            a[i] = &data.a(smaller(piece.top + a_row + i * A_ROWS, data.a.rows - 1), piece.start + a_column);
        b = &data.b(piece.start + b_row, piece.left + b_column);
        b_exists = piece.left + b_column < data.b.columns;
    }

    __device__ T *a_place(Stage<Tile> &stage, int i, int p) const {
        return &stage.a[a_column][a_row] + p * A_LANES * Stage<Tile>::PADDED_ROWS + i * A_ROWS;
    }
    __device__ T *b_place(Stage<Tile> &stage, int i) const {
        return &stage.b[b_row][Tile::template slot<WIDTH>(b_column)] + i * B_ROWS * Tile::COLUMNS;
    }

    // Starts on the next `depth` values of k, if they are `wanted`. Zeros fill the rest of the Stage.
    __device__ void start(Stage<Tile> &stage, bool wanted, int depth = Tile::DEPTH) {
        const auto within = [&](int p) { return wanted && (depth == Tile::DEPTH || p < depth); };
#pragma unroll
        for (int i = 0; i < A_DOWN; i++) {
#pragma unroll
            for (int p = 0; p < A_ACROSS; p++)
                a_copies[i][p].start(a_place(stage, i, p), a[i] + p * A_LANES, within(a_column + p * A_LANES));
            a[i] += depth;
        }
#pragma unroll
        for (int i = 0; i < B_DOWN; i++)
            b_copies[i].start(b_place(stage, i), b + i * B_ROWS * n, b_exists && within(b_row + i * B_ROWS));
        b += depth * n;
    }

    __device__ void finish(Stage<Tile> &stage) const {
#pragma unroll
        for (int i = 0; i < A_DOWN; i++)
            for (int p = 0; p < A_ACROSS; p++) a_copies[i][p].finish(a_place(stage, i, p));
#pragma unroll
        for (int i = 0; i < B_DOWN; i++) b_copies[i].finish(b_place(stage, i));
        commit_copies();
    }
};

// This thread's values of A and B for one of its team's values of k.
template <typename Tile>
struct Fragment {
    static constexpr int PACK = Tile::PACK;
    Pack<typename Tile::T, PACK> a[Tile::EACH_ROWS / PACK], b[Tile::EACH_COLUMNS / PACK];

    __device__ void read(const Stage<Tile> &stage, int p) {
        const auto *a_first = &stage.a[Tile::team() * Tile::TEAM_DEPTH + p][Tile::first_row()];
        const auto *b_first = &stage.b[Tile::team() * Tile::TEAM_DEPTH + p][Tile::first_column(PACK)];
#pragma unroll
        for (int i = 0; i < Tile::EACH_ROWS; i += PACK) a[i / PACK] = load<PACK>(a_first + Tile::down(i));
#pragma unroll
        for (int j = 0; j < Tile::EACH_COLUMNS; j += PACK) b[j / PACK] = load<PACK>(b_first + Tile::across(j, PACK));
    }
};

// This thread's elements of C.
template <typename Tile>
struct Sums {
    using T = typename Tile::T;
    static constexpr int PACK = Tile::PACK;
    T at[Tile::EACH_ROWS][Tile::EACH_COLUMNS] = {};

    // Rows are walked to and fro, so that each multiply-add shares an operand with the one before.
    __device__ void add(const Fragment<Tile> &fragment) {
#pragma unroll
        for (int i = 0; i < Tile::EACH_ROWS; i++) {
#pragma unroll
            for (int step = 0; step < Tile::EACH_COLUMNS; step++) {
                const int j = i % 2 ? Tile::EACH_COLUMNS - 1 - step : step;
                at[i][j] += fragment.a[i / PACK].at[i % PACK] * fragment.b[j / PACK].at[j % PACK];
            }
        }
    }

    // Writes those that lie within the first `rows` and `columns` of a tile whose rows are `stride` apart.
    //
    // Adding zero gives the pack registers of its own. Stored as they are, the sums would need the same order in
    // the registers as B's packs, and each multiply-add would find two of its operands in one register bank.
    template <int WIDTH>
    __device__ void write(T *tile, size_t stride, size_t rows, size_t columns) const {
        const int top = Tile::first_row(), left = Tile::first_column(WIDTH);
        const int rows_left = static_cast<int>(smaller(rows, Tile::ROWS)) - top;
        const int columns_left = static_cast<int>(smaller(columns, Tile::COLUMNS)) - left;
        T *const first = tile + top * stride + left;
#pragma unroll
        for (int i = 0; i < Tile::EACH_ROWS; i++) {
            if (Tile::down(i) >= rows_left) return;
#pragma unroll
            for (int j = 0; j < Tile::EACH_COLUMNS; j += WIDTH) {
                Pack<T, WIDTH> pack;
                for (int e = 0; e < WIDTH; e++) pack.at[e] = at[i][j + e] + T{0};
                const int across = Tile::across(j, WIDTH);
                if (across < columns_left) store(first + Tile::down(i) * stride + across, pack);
            }
        }
    }
};

// The Stages, and afterwards the sums that one half of the teams hands to the other.
template <typename Tile>
union SharedMemory {
    Stage<Tile> stages[Tile::STAGES];
    typename Tile::T handed[larger(Tile::TEAMS / 2 * Tile::AREA, 1)];
};

// Adds all the teams' sums to those of the first, in a fixed order.
template <typename Tile>
__device__ void gather_teams(Sums<Tile> &sums, typename Tile::T *handed) {
    constexpr int EACH = Tile::EACH_ROWS * Tile::EACH_COLUMNS;
#pragma unroll 1
    for (unsigned half = Tile::TEAMS / 2; half > 0; half /= 2) {
        auto *const place = handed + (Tile::team() & (half - 1)) * Tile::AREA + Tile::member();
        __syncthreads();
        if (Tile::team() >= half && Tile::team() < 2 * half) {
#pragma unroll
            for (int i = 0; i < EACH; i++)
                place[i * Tile::TEAM_THREADS] = sums.at[i / Tile::EACH_COLUMNS][i % Tile::EACH_COLUMNS];
        }
        __syncthreads();
        if (Tile::team() < half) {
#pragma unroll
            for (int i = 0; i < EACH; i++)
                sums.at[i / Tile::EACH_COLUMNS][i % Tile::EACH_COLUMNS] += place[i * Tile::TEAM_THREADS];
        }
    }
}

// Both memories are read ahead of need: the next Stages are on their way from global memory while this one is
// multiplied, and the next Fragment is on its way from shared memory. A step needs only one barrier.
template <typename Tile, int WIDTH>
__device__ void multiply(TileLoader<Tile, WIDTH> &loader, size_t depth, Stage<Tile> *stages, Sums<Tile> &sums) {
    constexpr unsigned AHEAD = Tile::STAGES - 1;
    unsigned steps = static_cast<unsigned>(divide_up(depth, Tile::DEPTH));
#pragma unroll
    for (unsigned step = 0; step < AHEAD; step++) {
        loader.start(stages[step], step < steps, step == 0 ? (depth - 1) % Tile::DEPTH + 1 : Tile::DEPTH);
        loader.finish(stages[step]);
    }
    wait_for_copies<AHEAD - 1>();
    __syncthreads();
    Fragment<Tile> fragments[2];
    fragments[0].read(stages[0], 0);

#pragma unroll 1
    for (unsigned now = 0, spare = AHEAD; steps > 0; steps--) {
        loader.start(stages[spare], steps > AHEAD);
#pragma unroll
        for (int p = 0; p < Tile::TEAM_DEPTH; p++) {
            if (p == Tile::TEAM_DEPTH - 1) { // the last Fragment of this Stage has been read
                loader.finish(stages[spare]);
                wait_for_copies<AHEAD - 1>();
                __syncthreads();
                spare = now;
                now = (now + 1) % Tile::STAGES;
            }
            fragments[(p + 1) % 2].read(stages[now], (p + 1) % Tile::TEAM_DEPTH);
            sums.add(fragments[p % 2]);
        }
    }
    wait_for_copies<0>(); // the last copies bring only zeros, but must not outlive the block
}

template <typename Tile, int WIDTH, typename T = typename Tile::T>
static __global__ __launch_bounds__(Tile::THREADS, 1) void gemm_tuned(Matrices<T> data, Schedule schedule, T *partial) {
    __shared__ SharedMemory<Tile> shared;
    const Piece piece = schedule.piece(blockIdx.x);
    launch_dependents();

    TileLoader<Tile, WIDTH> loader(data, piece);
    Sums<Tile> sums;
    multiply(loader, piece.depth, shared.stages, sums);
    gather_teams(sums, shared.handed);
    if (Tile::team() > 0) return;

    const Matrix<T> tile = schedule.destination(piece, data.c.data, partial);
    sums.template write<WIDTH>(tile.data, tile.stride, tile.rows, tile.columns);
}
