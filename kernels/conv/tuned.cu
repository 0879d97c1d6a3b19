// `tiled` reads shared memory once for every multiply-add. Here a thread keeps the weights and a patch of outputs in
// registers, and walks down the tile: each row that it reads serves every output that it touches.
//
// That needs the filter's width at compile time. A filter wider than the widest kernel's is cut into square pieces,
// which are applied in turn, with zeros for weights beyond its edge.
#include "kernels/common/copy.cuh"

namespace {

// A block is ACROSS×DOWN threads, and each has a patch of ROWS×4 outputs. The tile's halo is a whole pack on each side.
constexpr unsigned ACROSS = 32, DOWN = 4, ROWS = 8, THREADS = ACROSS * DOWN, HALO = 4, WIDEST_PIECE = 7;
using Pixels = Pack<float, 4>;

// A row has a halo, the block's own pixels, another halo, and padding. The padding starts the block's own pixels on a
// 128-byte line, as they do in global memory, which makes the asynchronous copies faster.
constexpr unsigned LINE = 128 / sizeof(float);
using TileRow = float[ACROSS * 4 + LINE];

template <unsigned HEIGHT>
struct alignas(128) Tile {
    float padding[LINE - HALO];
    TileRow rows[HEIGHT];
};

struct Image {
    const float *pixels;
    size_t m, n;
};

// Fills the tile, whose first pixel within the side halos is (top, left). A place before the image's first has wrapped
// to a huge number.
template <unsigned HEIGHT, int WIDTH>
__device__ void load_tile(TileRow *tile, Image image, size_t top, size_t left) {
    constexpr unsigned STEPS = divide_up(HEIGHT, DOWN), PARTS = 4 / WIDTH;
    constexpr unsigned PER_SIDE = HALO / WIDTH, HALO_STEPS = divide_up(HEIGHT * 2 * PER_SIDE, THREADS);
    Copy<float, WIDTH> copies[STEPS * PARTS + HALO_STEPS];
    const auto for_each_copy = [&](auto act) {
#pragma unroll
        for (unsigned i = 0; i < STEPS * PARTS; i++) {
            const unsigned y = i / PARTS * DOWN + threadIdx.y, x = (i % PARTS * ACROSS + threadIdx.x) * WIDTH;
            if (i / PARTS < HEIGHT / DOWN || y < HEIGHT) act(copies[i], y, HALO + x);
        }
#pragma unroll
        for (unsigned i = 0; i < HALO_STEPS; i++) {
            const unsigned place = i * THREADS + threadIdx.y * ACROSS + threadIdx.x;
            const unsigned y = place / (2 * PER_SIDE), x = place % (2 * PER_SIDE) * WIDTH;
            if (y < HEIGHT) act(copies[STEPS * PARTS + i], y, x < HALO ? x : x + ACROSS * 4);
        }
    };
    for_each_copy([&](auto &copy, unsigned y, unsigned x) {
        const size_t row = top + y, column = left - HALO + x;
        copy.start(&tile[y][x], image.pixels + row * image.n + column, row < image.m && column < image.n);
    });
    commit_copies();
    for_each_copy([&](auto &copy, unsigned y, unsigned x) { copy.finish(&tile[y][x]); });
}

template <int K>
__device__ void apply(const TileRow *tile, const float (&weights)[K][K], Pixels (&sums)[ROWS]) {
#pragma unroll
    for (unsigned y = 0; y < ROWS + K - 1; y++) {
        Pixels line[3];
        for (size_t i = 0; i < 3; i++) line[i] = load<4>(&tile[threadIdx.y * ROWS + y][(threadIdx.x + i) * 4]);
#pragma unroll
        for (unsigned a = 0; a < K; a++) {
            if (y - a >= ROWS) continue;
#pragma unroll
            for (unsigned b = 0; b < K; b++)
                for (unsigned j = 0, x = HALO + b - K / 2; j < 4; j++, x++)
                    sums[y - a].at[j] += line[x / 4].at[x % 4] * weights[a][b];
        }
    }
}

// Here the compiler would split a plain `store` into four.
__device__ void store_whole(float *to, Pixels pixels) {
    // clang-format off
    asm volatile("st.global.v4.f32 [%0], {%1, %2, %3, %4};"
                 :: "l"(to), "f"(pixels.at[0]), "f"(pixels.at[1]), "f"(pixels.at[2]), "f"(pixels.at[3]) : "memory");
    // clang-format on
}

// Narrow stores go through the tile, so that neighbouring threads write neighbouring pixels.
template <int WIDTH>
__device__ void store_patch(float *out, Image image, TileRow *tile, const Pixels (&sums)[ROWS], size_t top,
                            size_t left) {
    const unsigned first = threadIdx.y * ROWS;
    if (WIDTH == 1) {
        __syncthreads();
#pragma unroll
        for (unsigned y = 0; y < ROWS; y++) store(&tile[first + y][threadIdx.x * 4], sums[y]);
        __syncthreads();
    }
#pragma unroll
    for (unsigned y = 0; y < ROWS; y++) {
#pragma unroll
        for (unsigned part = 0; part < 4 / WIDTH; part++) {
            const unsigned x = (part * ACROSS + threadIdx.x) * WIDTH;
            if (top + y >= image.m || left + x >= image.n) continue;
            float *to = out + (top + y) * image.n + left + x;
            if (WIDTH == 1)
                *to = tile[first + y][x];
            else
                store_whole(to, sums[y]);
        }
    }
}

// WIDTH is 4 if the image's rows start on 16-byte boundaries, and otherwise 1. With no PIECES, k is K.
template <int K, int WIDTH, bool PIECES>
__global__ __launch_bounds__(THREADS, PIECES ? 4 : 5) void conv_tuned(Image image, const float *__restrict__ filter,
                                                                      float *__restrict__ out, size_t given_k,
                                                                      Origin origin) {
    constexpr unsigned HEIGHT = DOWN * ROWS + K - 1;
    __shared__ Tile<HEIGHT> tile;
    const size_t k = PIECES ? given_k : K;
    const size_t top = (origin.y + blockIdx.y) * DOWN * ROWS, left = (origin.x + blockIdx.x) * ACROSS * 4;

    Pixels sums[ROWS] = {};
    for (size_t a = 0; a < k; a += K) {
        for (size_t b = 0; b < k; b += K) {
            if (a + b > 0) __syncthreads(); // everyone has read the last piece's tile
            load_tile<HEIGHT, WIDTH>(tile.rows, image, top + a - k / 2, left + b - k / 2 + K / 2);
            float weights[K][K];
#pragma unroll
            for (unsigned i = 0; i < K * K; i++)
                weights[i / K][i % K] = a + i / K < k && b + i % K < k ? filter[(a + i / K) * k + b + i % K] : 0;
            wait_for_copies<0>();
            __syncthreads();
            apply(tile.rows, weights, sums);
        }
    }
    store_patch<WIDTH>(out, image, tile.rows, sums, top + threadIdx.y * ROWS, left);
}

// The narrowest kernel that takes the filter in as few pieces as the widest would.
template <int K>
auto choose_kernel(const Job *job) {
    if constexpr (K < WIDEST_PIECE)
        if (K * divide_up(job->k, WIDEST_PIECE) < job->k) return choose_kernel<K + 2>(job);
    if (job->k != K) return conv_tuned<K, 1, true>;
    return job->n % 4 == 0 ? conv_tuned<K, 4, false> : conv_tuned<K, 1, false>;
}

bool run(const Job *job, Error *error) {
    const Operands<float> data = operands<float>(job);
    const Grid grid = {divide_up(job->n, ACROSS * 4), divide_up(job->m, DOWN * ROWS), {ACROSS, DOWN}};
    return launch_pieces(job, error, choose_kernel<3>(job), grid, Image{data.first, job->m, job->n}, data.second,
                         data.out, job->k);
}

} // namespace

CODE_FOR(conv_tuned_f32, float, .launch = run)
