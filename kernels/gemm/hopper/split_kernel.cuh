// The three products of split_f32.cu in one kernel, on Hopper. The stretches of k are added in registers and not
// through memory, so they can be far shorter than with cuBLAS: it is both faster and more accurate.
//
// As in tensor_kernel.cuh, wgmma is given Bᵀ·Aᵀ. Its first operand may come from registers, so B arrives as f32, and
// each thread splits its own share on the way. B's parts are never in memory.
#pragma once

#include "kernels/common/f16_parts.cuh"
#include "kernels/gemm/hopper/pipeline.cuh"

namespace hopper {

// A thread holds its sums three times over, so the tile is small, and the producer gives up registers for them.
constexpr unsigned SPLIT_ROWS = 128, SPLIT_SUMS = SPLIT_ROWS / 2, SPLIT_THREADS = 3 * WARPGROUP;
constexpr int PRODUCER_REGISTERS = 40, CONSUMER_REGISTERS = 232;

// In steps. With 4, sums of one sign are less accurate than in plain f32.
constexpr unsigned STRETCH = 2;

struct SplitOutput {
    float *c, *partial;
    const unsigned *of_rows, *of_columns; // the largest magnitudes
};

// Think of a warp as 8 groups of 4 lanes. Group g takes columns 2g and 2g + 1 of the warp's 16, and its lane t takes
// rows 2t and 2t + 1 of each 8: of B as it reads, and of C as it writes.
__device__ inline unsigned own_column() { return (threadIdx.x - WARPGROUP) / 32 * 16 + threadIdx.x % 32 / 4 * 2; }
__device__ inline unsigned own_row() { return threadIdx.x % 4 * 2; }

// This thread's share of 16 rows of B, in the order in which wgmma takes it.
struct Fragment {
    unsigned high[4], low[4];

    __device__ Fragment(const char *boxes, unsigned first_row, float2 scales) {
        const unsigned byte = own_column() * sizeof(float);
        const char *const box = boxes + byte / SWIZZLE_ROW * B_BOX_BYTES + first_row * SWIZZLE_ROW;
#pragma unroll
        for (int i = 0; i < 2; i++) {
            const char *const group = box + i * SWIZZLE_GROUP;
            const float2 upper = *reinterpret_cast<const float2 *>(group + swizzled(own_row(), byte % SWIZZLE_ROW));
            const float2 lower = *reinterpret_cast<const float2 *>(group + swizzled(own_row() + 1, byte % SWIZZLE_ROW));
            put(2 * i, split_pair(upper.x * scales.x, lower.x * scales.x));
            put(2 * i + 1, split_pair(upper.y * scales.y, lower.y * scales.y));
        }
    }

    __device__ void put(int i, const PairOfParts &parts) {
        high[i] = bits_of(parts.high);
        low[i] = bits_of(parts.low);
    }
};

struct SplitSums {
    float high[SPLIT_SUMS] = {}, low[SPLIT_SUMS] = {}, totals[SPLIT_SUMS] = {};
};

// Adds the next `steps` stages to the totals, and their small products to `low`. Each Fragment is split while the last
// is multiplied.
__device__ inline void multiply_stretch(Ring &ring, unsigned steps, float2 scales, SplitSums &sums) {
    unsigned previous = 0;
#pragma unroll 1
    for (unsigned step = 0; step < steps; step++, ring.advance()) {
        const uint64_t a_low = moved(describe(ring.first_a()), ring.offset()),
                       a_high = moved(a_low, SPLIT_ROWS * SWIZZLE_ROW);
        ring.wait_until_full();
#pragma unroll
        for (unsigned p = 0; p < DEPTH; p += 16) {
            const Fragment b(ring.first_a() + 2 * SPLIT_ROWS * SWIZZLE_ROW + ring.offset(), p, scales);
            const unsigned along = p * sizeof(__half);
            open_products();
            wgmma_from_registers(sums.low, b.high, moved(a_low, along), true);
            wgmma_from_registers(sums.high, b.high, moved(a_high, along), step > 0 || p > 0);
            wgmma_from_registers(sums.low, b.low, moved(a_high, along), true);
            close_products();
            wait_for_products<1>();
            if (p == 0 && step > 0) ring.release(previous);
        }
        previous = ring.stage;
    }
    wait_for_sums(sums.high);
    ring.release(previous);
    // While one warpgroup adds, the other has the tensor cores.
#pragma unroll
    for (unsigned i = 0; i < SPLIT_SUMS; i++) sums.totals[i] += sums.high[i];
}

// `tile` is the cluster's, and this thread's first element is at (row, column) in it.
__device__ inline void write_unscaled(const SplitSums &sums, Matrix<float> tile, unsigned row, unsigned column,
                                      const unsigned *of_rows, int2 shifts) {
    const int rows = static_cast<int>(tile.rows - row), columns = static_cast<int>(tile.columns - column);
    if (columns <= 0) return;
    const bool in_pairs = columns > 1 && tile.stride % 2 == 0;
    float *const first = &tile(row, column);
    unsigned largest[SPLIT_SUMS / 2];
#pragma unroll
    for (int i = 0; i < SPLIT_SUMS / 2; i++)
        largest[i] = i / 2 * 8 + i % 2 < rows ? of_rows[row + i / 2 * 8 + i % 2] : 0;
#pragma unroll
    for (int i = 0; i < SPLIT_SUMS / 2; i++) {
        const int down = i / 2 * 8 + i % 2, at = i / 2 * 4 + i % 2, shift = shift_for(largest[i]);
        const float2 pair = {unscaled(sums.totals[at], shift + shifts.x),
                             unscaled(sums.totals[at + 2], shift + shifts.y)};
        float *const to = first + down * tile.stride;
        if (down < rows && in_pairs) *reinterpret_cast<float2 *>(to) = pair;
        if (down < rows && !in_pairs) to[0] = pair.x;
        if (down < rows && !in_pairs && columns > 1) to[1] = pair.y;
    }
}

__device__ inline void consume(Ring &ring, const SplitOutput &output) {
    const Pipeline &pipeline = ring.pipeline;
    set_up_barriers<Loader::TMA>(ring);
    const Schedule &schedule = pipeline.schedule;
    for_each_piece(
        pipeline, schedule.piece(blockIdx.z), [&](const Piece &piece, unsigned top, unsigned left, unsigned steps) {
            const unsigned column = left + own_column();
            const auto shift_of = [&](unsigned j) { return shift_for(j < schedule.n ? output.of_columns[j] : 0); };
            const int2 shifts = {shift_of(column), shift_of(column + 1)};
            const float2 scales = {power_of_two(shifts.x), power_of_two(shifts.y)};
            SplitSums sums;
            __syncwarp(); // lanes part ways in the epilogue
#pragma unroll 1
            for (unsigned done = 0; done < steps; done += STRETCH)
                multiply_stretch(ring, min(STRETCH, steps - done), scales, sums);
            wait_for_sums(sums.low);
#pragma unroll
            for (unsigned i = 0; i < SPLIT_SUMS; i++) sums.totals[i] += sums.low[i] / LOW_SCALE;
            write_unscaled(sums, schedule.destination(piece, output.c, output.partial), top - piece.top + own_row(),
                           column - piece.left, output.of_rows + piece.top, shifts);
        });
}

// A is [low high].
static __global__ WGMMA_BOUNDS(SPLIT_THREADS) void gemm_split(const IN_PLACE Pipeline pipeline,
                                                              const IN_PLACE SplitOutput output) {
    if constexpr (HAS_WGMMA) {
        prefetch_maps(pipeline);
        Ring ring = {pipeline};
        if (!ring.produces()) {
            take_registers<CONSUMER_REGISTERS>();
            consume(ring, output);
        } else {
            give_registers<PRODUCER_REGISTERS>();
            produce<2>(ring);
        }
    }
}

} // namespace hopper
