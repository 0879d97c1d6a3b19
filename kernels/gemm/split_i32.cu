// Tensor cores cannot multiply i32, but they multiply int8 some forty times faster than `tuned` multiplies i32.
//
// So write each number as four digits in base 256, and multiply as on paper. Digits i and j give a product of weight
// 256^(i+j), which is 0 modulo 2³² once i + j > 3. Ten products of the sixteen are left, and the result is exact.
//
// With A's digits side by side as [a0 a1 a2 a3], and B's in reverse as [b3 b2 b1 b0], the products of one weight are a
// single longer product: weight 256 is [a0 a1]·[b1 b0]. cuBLAS makes those four products.
#include "kernels/gemm/split.cuh"

namespace {

constexpr unsigned DIGITS = 4;

// A sum of 4 · 16,384 products of at most 128² cannot overflow, so it does not matter whether cuBLAS would wrap or
// saturate. A longer k is taken a stretch at a time.
constexpr size_t LONGEST = 16384;

// Digits are stored four to a word, along k. B is transposed in tiles of this many words each way.
constexpr unsigned TILE = 32, TILE_DEPTH = 4 * TILE, WARPS = 8;

// Word d holds digit d of four numbers.
struct Digits {
    uint32_t words[DIGITS];
};

// Digits are signed, from −128 to 127. Adding 128 at each place, with carries, gives bytes that are each 128 too large.
template <typename Number>
__device__ Digits digits_of(Number number) {
    constexpr uint32_t BIAS = 0x80808080;
    Digits digits = {};
#pragma unroll
    for (unsigned i = 0; i < 4; i++) {
        const uint32_t bytes = (number(i) + BIAS) ^ BIAS;
        for (unsigned d = 0; d < DIGITS; d++) digits.words[d] |= (bytes >> 8 * d & 0xff) << 8 * i;
    }
    return digits;
}

struct SplitA {
    Matrix<const uint32_t> a;
    Matrix<uint32_t> out;

    __device__ Digits read(size_t row, size_t word) const {
        return digits_of([&](unsigned i) { return a.or_zero(row, 4 * word + i); });
    }
    __device__ void write(size_t row, size_t word, Digits digits) const {
        for (unsigned d = 0; d < DIGITS; d++) out(row, d * (out.columns / DIGITS) + word) = digits.words[d];
    }
};

// int8 products want both operands to run along k, so B's columns become rows. A warp reads along a row of B, and
// writes along a row of `out`.
__global__ void split_b(Matrix<const uint32_t> b, Matrix<uint32_t> out, Origin origin) {
    __shared__ uint32_t tile[DIGITS][TILE][TILE + 1];
    const size_t left = (origin.x + blockIdx.x) * TILE, first_word = (origin.y + blockIdx.y) * TILE;
#pragma unroll
    for (unsigned turn = 0; turn < TILE; turn += WARPS) {
        const unsigned word = turn + threadIdx.y;
        const Digits digits =
            digits_of([&](unsigned i) { return b.or_zero(4 * (first_word + word) + i, left + threadIdx.x); });
        for (unsigned d = 0; d < DIGITS; d++) tile[DIGITS - 1 - d][threadIdx.x][word] = digits.words[d];
    }
    __syncthreads();
    for (unsigned column = threadIdx.y; column < TILE; column += WARPS)
        for (unsigned d = 0; d < DIGITS; d++)
            out(left + column, d * (out.columns / DIGITS) + first_word + threadIdx.x) = tile[d][column][threadIdx.x];
}

struct Combine {
    Matrix<uint32_t> c, sums; // one matrix of sums for each weight, one above the other
    bool adds;

    __device__ uint32_t read(size_t row, size_t column) const {
        uint32_t total = adds ? c(row, column) : 0;
        for (unsigned d = 0; d < DIGITS; d++) total += sums(d * c.rows + row, column) << 8 * d;
        return total;
    }
    __device__ void write(size_t row, size_t column, uint32_t total) const { c(row, column) = total; }
};

// Zeros pad k and n to whole tiles.
struct Scratch {
    Arena arena;
    size_t depth;
    Matrix<uint32_t> a, b, sums;

    Scratch(const Job *job, size_t k)
        : arena{job->scratch}, depth(round_up(k, TILE_DEPTH)), a(arena.take<uint32_t>(job->m, depth)),
          b(arena.take<uint32_t>(round_up(job->n, TILE), depth)), sums(arena.take<uint32_t>(DIGITS * job->m, b.rows)) {}
};

bool multiply_stretch(const Job *job, size_t start, size_t k, Error *error) {
    const Matrices<uint32_t> data = matrices<uint32_t>(job);
    const Matrix<const uint32_t> a = {data.a.data + start, job->m, k, job->k},
                                 b = {data.b.data + start * job->n, k, job->n};
    assert(job->scratch);
    const Scratch scratch(job, k);
    const size_t depth = scratch.depth, columns = scratch.b.rows, words = depth / 4;
    bool ok = run_pass(job, SplitA{a, scratch.a}, job->m, words, error) &&
              launch_pieces(job, error, split_b, {columns / TILE, words / TILE, {TILE, WARPS}}, b, scratch.b);
    for (size_t d = 0; ok && d < DIGITS; d++)
        ok = mixed_multiply(job,
                            {MIXED_I8_TO_I32, job->m, columns, (d + 1) * depth, scratch.a.data, DIGITS * depth,
                             scratch.b.data + (DIGITS - 1 - d) * words, DIGITS * depth,
                             scratch.sums.data + d * job->m * columns, columns},
                            error);
    return ok && run_pass(job, Combine{data.c, scratch.sums, start > 0}, job->m, job->n, error);
}

bool supports(const Job *job, Error *error) {
    return require_tensor_cores(job, TYPE_I32, TENSOR_I32_FROM, error) && cublas_supports(job, error);
}

size_t scratch_bytes(const Job *job) { return Scratch(job, smaller(job->k, LONGEST)).arena.used; }

bool run(const Job *job, Error *error) {
    const Job quiet = unrecorded(job);
    for (size_t start = 0; start < job->k; start += LONGEST)
        if (!multiply_stretch(&quiet, start, smaller(job->k - start, LONGEST), error)) return false;
    return true;
}

} // namespace

extern "C" const Code gemm_split_i32 = {
    .supports = supports, .scratch_bytes = scratch_bytes, .launch = run, .uses_tensor_cores = true, .splits = true};
