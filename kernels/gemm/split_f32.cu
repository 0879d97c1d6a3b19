// TF32 is fast because it drops 13 of f32's 24 bits. This keeps 22: each number becomes two f16 of 11 bits, a high part
// and a low part that holds what rounding left over. Then
//
//   A·B ≈ A_high·B_high + (A_low·B_high + A_high·B_low),
//
// three f16 products, made by cuBLAS or, on Hopper, by split_f32_hopper.cuh. The fourth, of the two low parts, is about
// as small as f32's own rounding.
//
// Two things would spoil it. f16 has a narrow range, so each row of A and column of B is first scaled by a power of
// two, which is exact. And tensor cores round their sums towards zero, an error that grows with k and not with √k, so
// the high parts are multiplied a stretch of k at a time, and those products are added with ordinary rounding.
#include <cuda_fp16.h>
#include <math.h>

#include "kernels/gemm/split.cuh"
#include "kernels/gemm/split_f32_hopper.cuh"

namespace {

constexpr int PART_BITS = 11;
constexpr float LOW_SCALE = 1 << PART_BITS; // low parts are stored this much larger, so that they do not underflow
constexpr unsigned SEARCHERS = 256, EACH = 32;

// Magnitudes compare as their bits do, so an integer atomicMax finds the largest.
__device__ unsigned magnitude(float value) { return __float_as_uint(fabsf(value)); }

// A warp searches a stretch of a row.
__global__ void largest_in_rows(Matrix<const float> a, unsigned *largest, Origin origin) {
    const size_t row = (origin.y + blockIdx.y) * blockDim.y + threadIdx.y, left = (origin.x + blockIdx.x) * 32 * EACH;
    unsigned most = 0;
#pragma unroll
    for (unsigned i = 0; i < EACH; i++) most = max(most, magnitude(a.or_zero(row, left + 32 * i + threadIdx.x)));
    for (unsigned distance = 16; distance > 0; distance /= 2) most = max(most, __shfl_down_sync(~0u, most, distance));
    if (threadIdx.x == 0 && row < a.rows) atomicMax(&largest[row], most);
}

// A thread searches a stretch of a column.
__global__ void largest_in_columns(Matrix<const float> b, unsigned *largest, Origin origin) {
    const size_t top = (origin.y + blockIdx.y) * EACH, column = (origin.x + blockIdx.x) * blockDim.x + threadIdx.x;
    unsigned most = 0;
#pragma unroll
    for (unsigned i = 0; i < EACH; i++) most = max(most, magnitude(b.or_zero(top + i, column)));
    if (column < b.columns) atomicMax(&largest[column], most);
}

// The power of two that brings a magnitude to between 2¹⁴ and 2¹⁵, near the top of f16's range.
__device__ int shift_for(unsigned largest) { return 14 + 127 - static_cast<int>(largest >> 23); }

template <bool BY_ROWS>
struct Split {
    Matrix<const float> from;
    const unsigned *largest;
    __half *high, *low;
    size_t stride;

    __device__ float read(size_t row, size_t column) const {
        return scalbnf(from.or_zero(row, column), shift_for(largest[BY_ROWS ? row : column]));
    }
    __device__ void write(size_t row, size_t column, float scaled) const {
        const __half rounded = __float2half(scaled);
        high[row * stride + column] = rounded;
        low[row * stride + column] = __float2half((scaled - __half2float(rounded)) * LOW_SCALE);
    }
};

struct Output {
    Matrix<float> c;
    const unsigned *of_rows, *of_columns;

    // It may be asked about places beyond C, where a tile overhangs.
    __device__ float unscaled(size_t row, size_t column, float sum) const {
        return scalbnf(sum, -shift_for(of_rows[row]) - shift_for(of_columns[column]));
    }
};

struct Unscale {
    Matrix<float> sums;
    Output output;

    __device__ float read(size_t row, size_t column) const { return output.unscaled(row, column, sums(row, column)); }
    __device__ void write(size_t row, size_t column, float value) const { output.c(row, column) = value; }
};

bool suits_hopper(const Job *job) {
    return has_wgmma(hopper::gemm_split<Output>) && larger(larger(job->m, job->n), 3 * job->k) < TMA_LONGEST;
}

// A is [low high] and B is [high; low], so that the two small products are one of twice the depth. Zeros pad k and n
// to multiples of 64, since cuBLAS is fastest when rows start on cache lines.
struct Scratch {
    Arena arena;
    size_t depth, columns;
    Matrix<unsigned> largest; // in each row of A, and then in each column of B, and room for a tile to overhang
    Matrix<__half> a, b;
    Matrix<float> sums; // for cuBLAS

    explicit Scratch(const Job *job)
        : arena{job->scratch}, depth(round_up(job->k, 64)), columns(round_up(job->n, 64)),
          largest(arena.take<unsigned>(1, job->m + columns + hopper::PAIR * hopper::ROWS)),
          a(arena.take<__half>(job->m, 2 * depth)), b(arena.take<__half>(2 * depth, columns)),
          sums(arena.take<float>(suits_hopper(job) ? 0 : job->m, columns)) {}
};

bool split(const Job *job, const Scratch &scratch, Error *error) {
    const Matrices<float> data = matrices<float>(job);
    unsigned *const of_rows = scratch.largest.data, *const of_columns = of_rows + job->m;
    __half *const a = scratch.a.data, *const b = scratch.b.data;
    const size_t depth = scratch.depth, columns = scratch.columns;
    const Grid by_rows = {divide_up(job->k, 32 * EACH), divide_up(job->m, SEARCHERS / 32), {32, SEARCHERS / 32}};
    const Grid by_columns = {divide_up(job->n, SEARCHERS), divide_up(job->k, EACH), SEARCHERS};
    return cuda_ok(cudaMemsetAsync(of_rows, 0, scratch.largest.columns * sizeof *of_rows, stream_of(job)), error) &&
           launch_pieces(job, error, largest_in_rows, by_rows, data.a, of_rows) &&
           run_pass(job, Split<true>{data.a, of_rows, a + depth, a, 2 * depth}, job->m, depth, error) &&
           launch_pieces(job, error, largest_in_columns, by_columns, data.b, of_columns) &&
           run_pass(job, Split<false>{data.b, of_columns, b, b + depth * columns, columns}, depth, columns, error);
}

bool multiply_on_hopper(const Job *job, const Scratch &scratch, Output output, Error *error) {
    const Matrix<__half> a = scratch.a, b = scratch.b;
    const int steps = static_cast<int>(scratch.depth / hopper::DEPTH);
    return hopper::launch_pairs<hopper::SplitRing, __half>(job, error, hopper::gemm_split<Output>,
                                                           {a.data, a.rows, a.columns}, {b.data, b.rows, b.columns},
                                                           steps, 1 / LOW_SCALE, output);
}

bool multiply_with_cublas(const Job *job, const Scratch &scratch, Output output, Error *error) {
    const size_t depth = scratch.depth, columns = scratch.columns;
    const auto add = [&](size_t in_a, size_t in_b, size_t k, float keep) {
        return mixed_multiply(job,
                              {MIXED_F16_TO_F32, job->m, columns, k, scratch.a.data + in_a, 2 * depth,
                               scratch.b.data + in_b * columns, columns, scratch.sums.data, columns, keep},
                              error);
    };
    // Stretches of this length keep the tensor cores' error near that of adding k terms one by one in f32.
    const size_t stretch = round_up(static_cast<size_t>(8 * sqrt(static_cast<double>(depth))), 64);
    bool ok = add(0, 0, 2 * depth, 0);
    for (size_t start = 0; ok && start < depth; start += stretch)
        ok = add(depth + start, start, smaller(stretch, depth - start), start == 0 ? 1 / LOW_SCALE : 1);
    return ok && run_pass(job, Unscale{scratch.sums, output}, job->m, job->n, error);
}

bool supports(const Job *job, Error *error) {
    return card_has_tensor_cores(job, TENSOR_F16_FROM, error) && cublas_supports(job, error);
}

size_t scratch_bytes(const Job *job) { return Scratch(job).arena.used; }

const char *path(const Job *job) { return suits_hopper(job) ? "wgmma" : nullptr; }

bool run(const Job *job, Error *error) {
    assert(job->scratch);
    const Job quiet = unrecorded(job);
    const Scratch scratch(job);
    const Output output = {matrices<float>(job).c, scratch.largest.data, scratch.largest.data + job->m};
    if (!split(&quiet, scratch, error)) return false;
    return suits_hopper(job) ? multiply_on_hopper(job, scratch, output, error)
                             : multiply_with_cublas(&quiet, scratch, output, error);
}

} // namespace

extern "C" const Code gemm_split_f32 = {.supports = supports,
                                        .scratch_bytes = scratch_bytes,
                                        .launch = run,
                                        .path = path,
                                        .uses_tensor_cores = true,
                                        .splits = true,
                                        .precision = 2 * PART_BITS};
