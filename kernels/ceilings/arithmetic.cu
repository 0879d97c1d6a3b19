// The GPU's arithmetic ceilings: independent chains of multiply-adds on registers, with no memory to wait for.
#include "kernels/common/tensor_cores.cuh"

extern "C" {
#include "kernels/ceilings/probes.h"
}

namespace {

constexpr unsigned THREADS = 256, BLOCKS_EACH = 8, CHAINS = 8;
constexpr unsigned FMA_STEPS = 8192, TENSOR_STEPS = 256;

__global__ void empty() {}

// The operands are arguments, and the sum may be stored, so that the compiler can neither fold nor drop the work.
template <typename T>
__global__ void fma_chains(T factor, T term, T *sink) {
    T chains[CHAINS];
    for (unsigned i = 0; i < CHAINS; i++) chains[i] = static_cast<T>(threadIdx.x + i);
#pragma unroll 64
    for (unsigned step = 0; step < FMA_STEPS; step++)
        for (T &chain : chains) chain = chain * factor + term;
    T sum = 0;
    for (const T &chain : chains) sum += chain;
    if (sum == 1) *sink = sum;
}

// Adds a 16×16 by 16×8 product to `c`, across a warp. Hopper reaches its peak only with the instruction of that shape.
__device__ void tensor_step(double (&c)[4], double a, double b) {
#if __CUDA_ARCH__ >= 900
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%4,%4,%4,%4,%4,%4,%4}, "
                 "{%5,%5,%5,%5}, {%0,%1,%2,%3};"
                 : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
                 : "d"(a), "d"(b));
#elif __CUDA_ARCH__ >= 800
    for (int part = 0; part < 8; part++)
        asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                     : "+d"(c[part % 2 * 2]), "+d"(c[part % 2 * 2 + 1])
                     : "d"(a), "d"(b));
#endif
}

__global__ void tensor_chains(double a, double b, double *sink) {
    double chains[CHAINS][4];
    for (unsigned i = 0; i < 4 * CHAINS; i++) chains[i / 4][i % 4] = i;
    for (unsigned step = 0; step < TENSOR_STEPS; step++)
        for (auto &chain : chains) tensor_step(chain, a, b);
    double sum = 0;
    for (const auto &chain : chains) sum += chain[0] + chain[1] + chain[2] + chain[3];
    if (sum == 1) *sink = sum;
}

Grid full_grid(const Job *job) { return {size_t{BLOCKS_EACH} * job->card.multiprocessors, 1, THREADS}; }

template <typename T>
bool run_fma(const Job *job, double *flops, Error *error) {
    const Grid grid = full_grid(job);
    *flops = 2.0 * CHAINS * FMA_STEPS * THREADS * static_cast<double>(grid.x);
    return launch(job, error, fma_chains<T>, grid, static_cast<T>(-1), static_cast<T>(3), operands<T>(job).out);
}

} // namespace

bool gpu_empty_kernel(const Job *job, double *work, Error *error) {
    *work = 0;
    return launch(job, error, empty, {1, 1, 1});
}

bool gpu_fma_f32(const Job *job, double *flops, Error *error) { return run_fma<float>(job, flops, error); }
bool gpu_fma_f64(const Job *job, double *flops, Error *error) { return run_fma<double>(job, flops, error); }
bool gpu_fma_i32(const Job *job, double *flops, Error *error) { return run_fma<uint32_t>(job, flops, error); }

bool gpu_tensor_f64(const Job *job, double *flops, Error *error) {
    if (!can_run(job, tensor_chains, job->card.capability == 90 ? 90 : TENSOR_F64_FROM, error)) return false;
    const Grid grid = full_grid(job);
    *flops = 2.0 * 16 * 8 * 16 * CHAINS * TENSOR_STEPS * THREADS / 32 * static_cast<double>(grid.x);
    return launch(job, error, tensor_chains, grid, 0.3, 0.7, operands<double>(job).out);
}
