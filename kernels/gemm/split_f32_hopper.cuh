// The three products of split_f32.cu in one kernel, on Hopper. The stretches of k are added in registers and not
// through memory, so they can be far shorter than with cuBLAS: it is both faster and more accurate.
#pragma once

#include "kernels/gemm/hopper_pipeline.cuh"

namespace hopper {

// A thread holds its sums twice over, so the tile is narrow.
using SplitRing = Ring<128, 7>;
constexpr int SUMS = SplitRing::COLUMNS / 2;

// In steps. With 4, sums of one sign are less accurate than in plain f32; with 1, it is 4% slower.
constexpr int STRETCH = 2;

// While one warpgroup adds, the other has the tensor cores.
template <typename Output>
__device__ void consume(const Source &source, SplitRing &ring, int steps, float low_weight, const Output &output) {
    const int lane = static_cast<int>(threadIdx.x % 32), row = this_warp() * WARP_ROWS + lane / 4,
              column = lane % 4 * 2;
    Cursor<SplitRing> cursor;
    float sums[SUMS] = {}, totals[SUMS];
    for_each_tile<SplitRing>(source, [&](int top, int left) {
        multiply<__half>(ring, cursor, 2 * steps, sums);
#pragma unroll
        for (int i = 0; i < SUMS; i++) totals[i] = low_weight * sums[i];
        for (int done = 0; done < steps; done += STRETCH) {
            multiply<__half>(ring, cursor, min(STRETCH, steps - done), sums);
#pragma unroll
            for (int i = 0; i < SUMS; i++) totals[i] += sums[i];
        }
        // Stores are slow to wait for, so everything is read and scaled before the first of them.
        const auto row_of = [&](int i) { return top + row + i / 2 % 2 * 8; };
        const auto column_of = [&](int i) { return left + column + i / 4 * 8 + i % 2; };
#pragma unroll
        for (int i = 0; i < SUMS; i++) totals[i] = output.unscaled(row_of(i), column_of(i), totals[i]);
#pragma unroll
        for (int i = 0; i < SUMS; i++)
            if (output.c.has(row_of(i), column_of(i))) output.c(row_of(i), column_of(i)) = totals[i];
    });
}

// A is [low high] and B is [high; low], and each part is `steps` deep. The high parts are gone through a second time.
template <typename Output>
static __global__ WGMMA_BOUNDS(THREADS) void gemm_split(const IN_PLACE Source source, int steps, float low_weight,
                                                        Output output) {
    if constexpr (HAS_WGMMA) {
        SplitRing &ring = aligned_shared<SplitRing>();
        ring.set_up();
        const auto locate = [=](int step) {
            if (step < 2 * steps) return Step{step * DEPTH, step * DEPTH};
            return Step{(step - steps) * DEPTH, (step - 2 * steps) * DEPTH};
        };
        if (this_warp() < CONSUMERS)
            consume(source, ring, steps, low_weight, output);
        else
            produce(source, ring, 3 * steps, locate);
    }
}

} // namespace hopper
