// The tensor cores' ceilings in their narrow formats: products with no global memory to wait for. The operands are
// zeros, which draw the least power, so that no real kernel runs at a higher clock.
#include "kernels/common/hopper/wgmma.cuh"
#include "kernels/common/tensor_cores.cuh"

extern "C" {
#include "kernels/ceilings/probes.h"
}

namespace {

constexpr unsigned THREADS = 2 * WARPGROUP, MMA_BLOCKS_EACH = 4, CHAINS = 8, STEPS = 2048;
constexpr unsigned TILE_BYTES = 256 * SWIZZLE_ROW;

enum Format { TF32, F16, BF16, INT8 };

// An instruction takes 32 bytes of k in any format.
constexpr int values_of_k(Format format) { return format == TF32 ? 8 : format == INT8 ? 32 : 16; }

// 16×8 sums across a warp. To the compiler, sums of any format are just bits.
template <Format FORMAT>
__device__ void mma_step(uint32_t (&sums)[4], uint32_t operand) {
#define MMA(shape, types)                                                                                              \
    asm volatile("mma.sync.aligned." shape ".row.col." types " {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};"  \
                 : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])                                          \
                 : "r"(operand))
    if constexpr (COMPILED_FOR >= 80 && FORMAT == TF32) MMA("m16n8k8", "f32.tf32.tf32.f32");
    if constexpr (COMPILED_FOR >= 80 && FORMAT == F16) MMA("m16n8k16", "f32.f16.f16.f32");
    if constexpr (COMPILED_FOR >= 80 && FORMAT == BF16) MMA("m16n8k16", "f32.bf16.bf16.f32");
    if constexpr (COMPILED_FOR >= 80 && FORMAT == INT8) MMA("m16n8k32", "s32.s8.s8.s32");
#undef MMA
}

template <Format FORMAT>
__global__ void mma_chains(uint32_t operand, uint32_t *sink) {
    uint32_t chains[CHAINS][4];
    for (unsigned i = 0; i < 4 * CHAINS; i++) chains[i / 4][i % 4] = i;
    for (unsigned step = 0; step < STEPS / MMA_BLOCKS_EACH; step++)
        for (auto &chain : chains) mma_step<FORMAT>(chain, operand);
    uint32_t sum = 0;
    for (const auto &chain : chains) sum += chain[0] + chain[1] + chain[2] + chain[3];
    if (sum == 1) *sink = sum;
}

// 64×256 sums across a warpgroup.
template <Format FORMAT>
__device__ void wgmma_step(uint32_t (&sums)[128], uint64_t operand) {
#define WGMMA(form, options)                                                                                           \
    asm volatile("wgmma.mma_async.sync.aligned." form " {" WGMMA_NAMES_256 "}, %128, %128, 1" options ";"              \
                 : WGMMA_SUMS_128("+r", sums)                                                                          \
                 : "l"(operand))
    if constexpr (FORMAT == TF32) WGMMA("m64n256k8.f32.tf32.tf32", ", 1, 1");
    if constexpr (FORMAT == F16) WGMMA("m64n256k16.f32.f16.f16", ", 1, 1, 0, 0");
    if constexpr (FORMAT == BF16) WGMMA("m64n256k16.f32.bf16.bf16", ", 1, 1, 0, 0");
    if constexpr (FORMAT == INT8) WGMMA("m64n256k32.s32.s8.s8", "");
#undef WGMMA
}

template <Format FORMAT>
__global__ WGMMA_BOUNDS(THREADS) void wgmma_chains(uint32_t operand, uint32_t *sink) {
    if constexpr (HAS_WGMMA) {
        uint32_t *const tile = reinterpret_cast<uint32_t *>(aligned_shared());
        for (unsigned i = threadIdx.x; i < TILE_BYTES / sizeof *tile; i += THREADS) tile[i] = operand;
        publish_shared();
        __syncthreads();
        uint32_t sums[128] = {};
#pragma unroll 1 // CUDA 12.4 would spend a minute unrolling it
        for (unsigned step = 0; step < STEPS; step += CHAINS) {
            open_products();
#pragma unroll
            for (unsigned i = 0; i < CHAINS; i++) wgmma_step<FORMAT>(sums, describe(tile));
            close_products();
            wait_for_products<1>();
        }
        wait_for_products<0>();
        uint32_t sum = 0;
#pragma unroll
        for (unsigned i = 0; i < 128; i++) {
            asm volatile("" : "+r"(sums[i])); // not to be read before the wait
            sum += sums[i];
        }
        if (sum == 1) *sink = sum;
    }
}

// `products` of the format make one multiply-add of the type whose ceiling this is.
template <Format FORMAT>
bool run(const Job *job, int products, double *flops, Error *error) {
    const size_t places = job->card.multiprocessors;
    const double each_sum = 2.0 * values_of_k(FORMAT) * STEPS * static_cast<double>(places) / products;
    uint32_t *const sink = operands<uint32_t>(job).out;
    if (has_wgmma(wgmma_chains<FORMAT>)) {
        *flops = each_sum * 128 * THREADS;
        const Grid grid = {places, 1, THREADS, TILE_BYTES};
        return launch(job, error, wgmma_chains<FORMAT>, grid, 0u, sink);
    }
    // Cards of these generations have faster instructions than `mma`, which cuBLAS uses.
    if (job->card.capability == 90) return refuse_build(job, error);
    if (job->card.capability > 90 && job->card.capability < 120)
        return fail(error, EXIT_MISSING, "there is no probe for this GPU's tensor cores");
    *flops = each_sum * 4 * CHAINS * THREADS;
    return can_run(job, mma_chains<FORMAT>, 80, error) &&
           launch(job, error, mma_chains<FORMAT>, {MMA_BLOCKS_EACH * places, 1, THREADS}, 0u, sink);
}

} // namespace

bool gpu_tensor_tf32(const Job *job, double *flops, Error *error) { return run<TF32>(job, 1, flops, error); }
bool gpu_tensor_f16(const Job *job, double *flops, Error *error) { return run<F16>(job, 1, flops, error); }
bool gpu_tensor_bf16(const Job *job, double *flops, Error *error) { return run<BF16>(job, 1, flops, error); }
bool gpu_split_f32(const Job *job, double *flops, Error *error) { return run<F16>(job, 3, flops, error); }
bool gpu_split_i32(const Job *job, double *flops, Error *error) { return run<INT8>(job, 10, flops, error); }
