// The device code of the tuned gemm. tuned.cu explains it, and chooses its parameters.
#pragma once

#include "kernels/pack.cuh"

// A block computes ROWS×COLUMNS of C, taking DEPTH of k at a time, and each thread computes EACH_ROWS×EACH_COLUMNS of
// that. A warp's threads stand in 4 rows of 8, and take turns at packs of PACK elements, so that what a warp reads
// from shared memory at once is contiguous.
template <typename Number, int ROWS_, int COLUMNS_, int DEPTH_, int EACH_ROWS_, int EACH_COLUMNS_>
struct Tiling {
    using T = Number;
    static constexpr int ROWS = ROWS_, COLUMNS = COLUMNS_, DEPTH = DEPTH_;
    static constexpr int EACH_ROWS = EACH_ROWS_, EACH_COLUMNS = EACH_COLUMNS_;
    static constexpr int PACK = WIDEST<T>, LANES_DOWN = 4, LANES_ACROSS = 8;
    static constexpr int WARPS_ACROSS = COLUMNS / (LANES_ACROSS * EACH_COLUMNS);
    static constexpr int THREADS = ROWS / EACH_ROWS * (COLUMNS / EACH_COLUMNS);

    // Where in the tile this thread's i-th row and j-th column lie.
    static __device__ int row(int i) {
        const int warp = threadIdx.x / 32 / WARPS_ACROSS, lane = threadIdx.x % 2 + threadIdx.x / 16 % 2 * 2;
        return warp * LANES_DOWN * EACH_ROWS + (i / PACK * LANES_DOWN + lane) * PACK + i % PACK;
    }
    static __device__ int column(int j) {
        const int warp = threadIdx.x / 32 % WARPS_ACROSS, lane = threadIdx.x / 2 % LANES_ACROSS;
        return warp * LANES_ACROSS * EACH_COLUMNS + (j / PACK * LANES_ACROSS + lane) * PACK + j % PACK;
    }
};

// The blocks' work. The first `whole` tiles of C get a block each. Each of the rest is cut along k into `slices`,
// whose blocks leave their sums in `partial`.
template <typename T>
struct Work {
    const T *a, *b;
    T *c, *partial;
    size_t m, n, k;
    unsigned tiles_down, tiles_across, whole, slices;
};

// Tiles are numbered down bands of a few rows, so that those which run together share rows of A and columns of B
// in the L2 cache.
template <typename Tile>
__device__ void locate_tile(const Work<typename Tile::T> &work, unsigned tile, size_t &top, size_t &left) {
    constexpr unsigned BAND = 16;
    const unsigned band_top = tile / work.tiles_across / BAND * BAND, height = min(BAND, work.tiles_down - band_top);
    const unsigned within = tile - band_top * work.tiles_across;
    top = size_t{band_top + within % height} * Tile::ROWS;
    left = size_t{within / height} * Tile::COLUMNS;
}

// One step of k in shared memory. A is transposed, so that a thread's rows are neighbours, and padded, so that the
// threads that transpose it write to different banks.
template <typename Tile>
struct alignas(16) Stage {
    typename Tile::T a[Tile::DEPTH][Tile::ROWS + Tile::PACK], b[Tile::DEPTH][Tile::COLUMNS];
};

// Carries this thread's share of each Stage from global memory, through registers, WIDTH elements to a load.
//
// It tests no bounds as it goes. Rows and columns beyond the matrix read its last ones again, and their sums are
// never stored; and the step of k that is not whole is taken first.
template <typename Tile, int WIDTH>
struct Carrier {
    using T = typename Tile::T;
    static constexpr int A_LOADS = Tile::ROWS * Tile::DEPTH / WIDTH / Tile::THREADS;
    static constexpr int B_LOADS = Tile::DEPTH * Tile::COLUMNS / WIDTH / Tile::THREADS;
    static_assert(A_LOADS > 0 && B_LOADS > 0);

    const T *a[A_LOADS], *b[B_LOADS];
    Pack<T, WIDTH> a_held[A_LOADS], b_held[B_LOADS];

    // Where the i-th load lies in a tile that is ACROSS wide.
    template <int ACROSS>
    static __device__ int2 place(int i) {
        constexpr int LANES = ACROSS / WIDTH < Tile::THREADS ? ACROSS / WIDTH : Tile::THREADS;
        constexpr int PASSES = ACROSS / WIDTH / LANES;
        const int thread = static_cast<int>(threadIdx.x);
        return {(thread % LANES + i % PASSES * LANES) * WIDTH, thread / LANES + i / PASSES * (Tile::THREADS / LANES)};
    }

    // Fetches the first step, which starts at `start` and is `depth` deep.
    __device__ Carrier(const Work<T> &work, size_t top, size_t left, size_t start, int depth) {
#pragma unroll
        for (int i = 0; i < A_LOADS; i++) {
            const int2 at = place<Tile::DEPTH>(i);
            a[i] = work.a + smaller(top + at.y, work.m - 1) * work.k + start + at.x;
            a_held[i] = at.x < depth ? load<WIDTH>(a[i]) : Pack<T, WIDTH>{};
            a[i] += depth;
        }
#pragma unroll
        for (int i = 0; i < B_LOADS; i++) {
            const int2 at = place<Tile::COLUMNS>(i);
            b[i] = work.b + (start + at.y) * work.n + smaller(left + at.x, work.n - WIDTH);
            b_held[i] = at.y < depth ? load<WIDTH>(b[i]) : Pack<T, WIDTH>{};
            b[i] += depth * work.n;
        }
    }

    __device__ void fetch(size_t n) {
#pragma unroll
        for (int i = 0; i < A_LOADS; i++) a_held[i] = load<WIDTH>(a[i]), a[i] += Tile::DEPTH;
#pragma unroll
        for (int i = 0; i < B_LOADS; i++) b_held[i] = load<WIDTH>(b[i]), b[i] += Tile::DEPTH * n;
    }

    __device__ void deliver(Stage<Tile> &stage) const {
#pragma unroll
        for (int i = 0; i < A_LOADS; i++) {
            const int2 at = place<Tile::DEPTH>(i);
            for (int e = 0; e < WIDTH; e++) stage.a[at.x + e][at.y] = a_held[i].at[e];
        }
#pragma unroll
        for (int i = 0; i < B_LOADS; i++) {
            const int2 at = place<Tile::COLUMNS>(i);
            store(&stage.b[at.y][at.x], b_held[i]);
        }
    }
};

// This thread's values of A and B for one value of k.
template <typename Tile>
struct Fragment {
    static constexpr int PACK = Tile::PACK;
    Pack<typename Tile::T, PACK> a[Tile::EACH_ROWS / PACK], b[Tile::EACH_COLUMNS / PACK];

    __device__ void read(const Stage<Tile> &stage, int p) {
#pragma unroll
        for (int i = 0; i < Tile::EACH_ROWS; i += PACK) a[i / PACK] = load<PACK>(&stage.a[p][Tile::row(i)]);
#pragma unroll
        for (int j = 0; j < Tile::EACH_COLUMNS; j += PACK) b[j / PACK] = load<PACK>(&stage.b[p][Tile::column(j)]);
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
    template <int WIDTH>
    __device__ void write(T *tile, size_t stride, size_t rows, size_t columns) const {
#pragma unroll
        for (int i = 0; i < Tile::EACH_ROWS; i++) {
#pragma unroll
            for (int j = 0; j < Tile::EACH_COLUMNS; j += WIDTH) {
                const size_t row = Tile::row(i), column = Tile::column(j);
                Pack<T, WIDTH> pack;
                for (int e = 0; e < WIDTH; e++) pack.at[e] = at[i][j + e];
                if (row < rows && column < columns) store(tile + row * stride + column, pack);
            }
        }
    }
};

// Both memories are read ahead of need: the next Stage is on its way from global memory while this one is
// multiplied, and the next Fragment is on its way from shared memory. With two stages, a step needs one barrier.
template <typename Tile, int WIDTH>
__device__ void multiply(Carrier<Tile, WIDTH> &carrier, size_t n, unsigned steps, Sums<Tile> &sums) {
    __shared__ Stage<Tile> stages[2];
    Fragment<Tile> fragments[2];
    carrier.deliver(stages[0]);
    __syncthreads();
    fragments[0].read(stages[0], 0);

    for (unsigned now = 0; steps > 0; steps--) {
        if (steps > 1) carrier.fetch(n);
#pragma unroll
        for (int p = 0; p < Tile::DEPTH; p++) {
            if (p == Tile::DEPTH - 1) {
                now ^= 1;
                carrier.deliver(stages[now]);
                __syncthreads();
            }
            fragments[(p + 1) % 2].read(stages[now], (p + 1) % Tile::DEPTH);
            sums.add(fragments[p % 2]);
        }
    }
}

template <typename Tile, int WIDTH>
static __global__ __launch_bounds__(Tile::THREADS, 1) void gemm_tuned(Work<typename Tile::T> work) {
    const bool sliced = blockIdx.x >= work.whole;
    const unsigned slices = sliced ? work.slices : 1, piece = sliced ? blockIdx.x - work.whole : 0;
    const unsigned slice = piece % slices;
    size_t top, left;
    locate_tile<Tile>(work, sliced ? work.whole + piece / slices : blockIdx.x, top, left);

    const size_t all_steps = divide_up(work.k, Tile::DEPTH);
    const size_t first_step = all_steps * slice / slices, steps = all_steps * (slice + 1) / slices - first_step;
    const size_t start = first_step * Tile::DEPTH, depth = smaller(steps * Tile::DEPTH, work.k - start);

    Carrier<Tile, WIDTH> carrier(work, top, left, start, static_cast<int>(depth - (steps - 1) * Tile::DEPTH));
    Sums<Tile> sums;
    multiply(carrier, work.n, static_cast<unsigned>(steps), sums);

    auto *const partial = work.partial + size_t{piece} * Tile::ROWS * Tile::COLUMNS;
    sums.template write<WIDTH>(sliced ? partial : work.c + top * work.n + left, sliced ? Tile::COLUMNS : work.n,
                               work.m - top, work.n - left);
}

// Adds the slices of each sliced tile, always in the same order. Blocks in y take a tile each.
template <typename Tile, int WIDTH>
static __global__ void gemm_add_slices(Work<typename Tile::T> work) {
    using T = typename Tile::T;
    constexpr size_t AREA = Tile::ROWS * Tile::COLUMNS;
    size_t top, left;
    locate_tile<Tile>(work, work.whole + blockIdx.y, top, left);
    const size_t element = (blockIdx.x * blockDim.x + threadIdx.x) * WIDTH;
    const size_t row = top + element / Tile::COLUMNS, column = left + element % Tile::COLUMNS;
    if (row >= work.m || column >= work.n) return;

    const T *first = work.partial + blockIdx.y * work.slices * AREA + element;
    Pack<T, WIDTH> sum = {};
#pragma unroll 4
    for (unsigned slice = 0; slice < work.slices; slice++) {
        const Pack<T, WIDTH> part = load<WIDTH>(first + slice * AREA);
        for (int e = 0; e < WIDTH; e++) sum.at[e] += part.at[e];
    }
    store(work.c + row * work.n + column, sum);
}
