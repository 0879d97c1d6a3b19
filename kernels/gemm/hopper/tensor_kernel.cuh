// f16 and bf16 gemm on Hopper: the consumers of pipeline.cuh, and their epilogue.
//
// wgmma makes 64 rows of any width up to 256. It is given Bᵀ·Aᵀ, so that its width is the height of a tile of C, along
// which A can be cut anywhere. The scheduler can then fit the tiles to the matrix and the GPU, 16 rows at a time.
//
// Think of a warp as 8 groups of 4 lanes. In each 8 rows of the warp's 16 columns of C, lane t of group g holds rows 2t
// and 2t + 1 of column g, and then of column g + 8.
#pragma once

#include "kernels/gemm/hopper/pipeline.cuh"
#include "kernels/gemm/hopper/shifting.cuh"

namespace hopper {

constexpr unsigned SQUARE = 16, MOST_ROWS = 256, SQUARES = MOST_ROWS / SQUARE, SQUARE_SUMS = 8, BAND = 4 * SQUARE;
constexpr unsigned MOST_WARPGROUPS = 3;

// A third warpgroup leaves each thread fewer registers, and so fewer sums.
__host__ __device__ constexpr unsigned most_rows(unsigned warpgroups) { return warpgroups <= 2 ? MOST_ROWS : 192; }
using Sums = float[SQUARES * SQUARE_SUMS];

template <typename T>
struct Output {
    CUtensorMap map; // if C's rows are aligned
    T *c;
    float *partial;
    bool is_mapped;
    unsigned staged_rows; // how many of a tile's rows fit shared memory on their way out
};

// Sets `sums` to the product of the next `steps` stages. Each is started before the last is waited for, so the tensor
// cores always have work queued.
template <typename T, int ROWS>
__device__ void multiply(Ring &ring, unsigned warpgroup, unsigned steps, Sums &sums) {
    const uint64_t first_a = describe(ring.first_a()), first_b = describe(ring.first_b() + warpgroup * B_BOX_BYTES);
    unsigned previous = 0;
#pragma unroll 1
    for (unsigned step = 0; step < steps; step++, ring.advance()) {
        const uint64_t a = moved(first_a, ring.offset()), b = moved(first_b, ring.offset());
        ring.wait_until_full();
        open_products();
#pragma unroll
        for (unsigned p = 0; p < DEPTH; p += 16) // down B's rows and along A's
            wgmma<T, ROWS>(sums, moved(b, p * SWIZZLE_ROW), moved(a, p * sizeof(T)), step > 0 || p > 0);
        close_products();
        wait_for_products<1>();
        if (step > 0) ring.release(previous);
        previous = ring.stage;
    }
    wait_for_sums(sums);
    ring.release(previous);
}

// The instruction has its width in its name, so each height of tile has a loop of its own.
template <typename T, int FEWEST, int MOST>
__device__ void multiply_squares(unsigned squares, Ring &ring, unsigned warpgroup, unsigned steps, Sums &sums) {
    constexpr int MIDDLE = (FEWEST + MOST) / 2;
    if constexpr (FEWEST == MOST)
        multiply<T, MOST * SQUARE>(ring, warpgroup, steps, sums);
    else if (squares <= MIDDLE)
        multiply_squares<T, FEWEST, MIDDLE>(squares, ring, warpgroup, steps, sums);
    else
        multiply_squares<T, MIDDLE + 1, MOST>(squares, ring, warpgroup, steps, sums);
}

// The first `rows` and `columns` of this warpgroup's sums, to a tile of partial sums.
template <unsigned ROWS>
__device__ void write_partial(const Sums &sums, float *corner, unsigned stride, int rows, int columns) {
    const int row = static_cast<int>(threadIdx.x % 4 * 2),
              column = static_cast<int>(threadIdx.x % WARPGROUP / 32 * SQUARE + threadIdx.x % 32 / 4);
    if (column >= (columns + 3) / 4 * 4) return;
    float *to = corner + row * stride + column;
#pragma unroll
    for (int i = 0; i < ROWS / 8; i++, to += 8 * stride) {
        if (8 * i >= rows) return;
        to[0] = sums[4 * i], to[stride] = sums[4 * i + 1], to[8] = sums[4 * i + 2], to[stride + 8] = sums[4 * i + 3];
    }
}

// Rounds the 16×16 sums that a warp holds into shared memory, and transposes them on the way. Each lane names a
// 16-byte piece of a row there.
template <typename T>
__device__ void stage_square(unsigned piece, const float *sums) {
    unsigned pairs[4];
#pragma unroll
    for (int i = 0; i < 4; i++) pairs[i] = round_pair<T>(sums[2 * i], sums[2 * i + 1]);
    asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};"
                 :
                 : "r"(piece), "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
                 : "memory");
}

// Where a warpgroup's sums go: through a box in shared memory, to `rows` of C from (top, left).
template <typename T>
struct Epilogue {
    const Output<T> &output;
    const Ring &ring;
    char *box;
    unsigned top, left, rows;

    // Sends a warp's own square of a band. The TMA does that while the warp goes on, unless C's rows are not aligned.
    __device__ void send(const char *square, unsigned row) const {
        if (output.is_mapped) {
            if (elect_one()) store_box(square, output.map, top + row, left);
            return;
        }
        const size_t n = ring.pipeline.schedule.n;
        const unsigned lane = threadIdx.x % 32, count = min(SQUARE, rows - row);
        T *to = output.c + (top + row) * n + left + lane;
#pragma unroll 2
        for (unsigned i = 0; i < count; i++, to += n)
#pragma unroll
            for (unsigned j = 0; j < WARPGROUP_COLUMNS; j += 32)
                if (left + lane + j < n)
                    to[j] = *reinterpret_cast<const T *>(square + swizzled(i, (lane + j) * sizeof(T)));
    }

    // A band is a square for each warp, and is on its way while the next is rounded. A box may have room for only the
    // first few, and is then used again.
    template <unsigned MOST>
    __device__ void write(const Sums &sums) const {
        const unsigned lane = threadIdx.x % 32, warp = ring.warp % 4;
        const unsigned piece = swizzled(lane / 16 * 8 + lane % 8, 16 * (2 * warp + lane / 8 % 2));
        unsigned staged = 0;
#pragma unroll
        for (unsigned first = 0; first < MOST; first += BAND, staged += BAND) {
            if (first >= rows) return;
            if (first > 0 && staged == output.staged_rows) staged = 0, wait_for_box();
            char *const band = box + staged * SWIZZLE_ROW;
#pragma unroll
            for (unsigned row = 0; row < BAND; row += SQUARE)
                stage_square<T>(shared_address(band) + row * SWIZZLE_ROW + piece,
                                &sums[(first + row) / SQUARE * SQUARE_SUMS]);
            if (output.is_mapped) publish_shared();
            sync_warpgroup(ring.warpgroup());
            if (first + warp * SQUARE < rows) send(band + warp * SQUARE * SWIZZLE_ROW, first + warp * SQUARE);
            __syncwarp();
        }
    }

    __device__ void wait_for_box() const {
        wait_for_stores();
        sync_warpgroup(ring.warpgroup());
    }
};

template <unsigned MOST, Loader LOADER, typename T>
__device__ void consume(Ring &ring, const Output<T> &output) {
    const Pipeline &pipeline = ring.pipeline;
    const Schedule &schedule = pipeline.schedule;
    set_up_barriers<LOADER>(ring);
    if (output.is_mapped && elect_one()) prefetch_map(output.map);
    char *const box = ring.end() + ring.warpgroup() * output.staged_rows * SWIZZLE_ROW;
    Sums sums = {};
    bool is_first = true;
    for_each_piece(
        pipeline, schedule.piece(blockIdx.z),
        [&](const Piece &piece, unsigned top, unsigned block_left, unsigned steps) {
            const unsigned left = block_left + ring.warpgroup() * WARPGROUP_COLUMNS;
            const int columns = static_cast<int>(schedule.n - left);
            const int rows =
                columns > 0 ? min(static_cast<int>(schedule.m - top), static_cast<int>(pipeline.tiling.rows)) : 0;
            __syncwarp(); // lanes part ways in the epilogue
            multiply_squares<T, 1, MOST / SQUARE>(pipeline.tiling.rows / SQUARE, ring, ring.warpgroup(), steps, sums);
            if (rows <= 0) return;
            if (piece.is_split)
                return write_partial<MOST>(
                    sums, output.partial + piece.partial + (top - piece.top) * schedule.columns + (left - piece.left),
                    schedule.columns, rows, columns);
            const Epilogue<T> epilogue = {output, ring, box, top, left, static_cast<unsigned>(rows)};
            if (!is_first) epilogue.wait_for_box();
            epilogue.template write<MOST>(sums);
            is_first = false;
        });
    wait_for_stores();
}

template <typename T, int WARPGROUPS>
static __global__ WGMMA_BOUNDS((WARPGROUPS + 1) * WARPGROUP) void gemm_wgmma(const IN_PLACE Pipeline pipeline,
                                                                             const IN_PLACE Output<T> output) {
    if constexpr (HAS_WGMMA) {
        prefetch_maps(pipeline);
        Ring ring = {pipeline};
        if (ring.produces())
            produce<1>(ring);
        else
            consume<most_rows(WARPGROUPS), Loader::TMA>(ring, output);
    }
}

// The warpgroup that shifts rows comes last, and takes the place of a third consumer.
template <typename T>
static __global__ WGMMA_BOUNDS((MOST_WARPGROUPS + 1) * WARPGROUP) void gemm_wgmma_shifting(
    const IN_PLACE Pipeline pipeline, const IN_PLACE Output<T> output, Matrix<const T> a, Matrix<const T> b) {
    if constexpr (HAS_WGMMA) {
        Ring ring = {pipeline};
        if (ring.produces())
            copy_rows(ring, a, b);
        else if (ring.warpgroup() == pipeline.tiling.warpgroups)
            shift_rows(ring, a, b);
        else
            consume<most_rows(MOST_WARPGROUPS), Loader::SHIFTING>(ring, output);
    }
}

} // namespace hopper
