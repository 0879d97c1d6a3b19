// Kernels on small integers, for what single instructions cannot show: control flow, calls, barriers, each memory space
// and the tensor cores. It prints each one's output, which must be the same in the simulator and on a GPU.
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_pipeline_primitives.h>
#include <mma.h>

// The linter reads this as host code, where nothing seems to write the outputs of `asm` and of WMMA.
// NOLINTBEGIN(misc-const-correctness, clang-analyzer-core.UndefinedBinaryOperatorResult)

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

constexpr int COUNT = 1024;
__device__ int in[COUNT], out[COUNT];
__constant__ int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};

__device__ static int thread_number() {
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    return static_cast<int>(((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}

__global__ void three_dimensions() {
    out[thread_number()] = static_cast<int>(threadIdx.x + 7 * threadIdx.y + 31 * threadIdx.z + 101 * blockIdx.y +
                                            1009 * blockIdx.z + gridDim.z * blockDim.z);
}

__global__ void divergent_loops() {
    const int i = thread_number();
    int steps = 0;
    for (int value = i + 1; value != 1; steps++) {
        if (value % 2 == 0)
            value /= 2;
        else if (steps > 40 && in[value % COUNT] > 2)
            return;
        else
            value = 3 * value + 1;
    }
    out[i] = steps;
}

__global__ void jump_table() {
    int result = 0;
    asm volatile("{ table: .branchtargets one, two, three; brx.idx %1, table;"
                 "one: mov.s32 %0, 10; bra done; two: mov.s32 %0, 20; bra done; three: exit; done: }"
                 : "=r"(result)
                 : "r"(threadIdx.x % 3));
    out[thread_number()] = result;
}

// NOLINTNEXTLINE(misc-no-recursion): that is what it tests
__device__ __noinline__ static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

struct Triple {
    char small;
    double real;
    int many[3];
};

__device__ __noinline__ static Triple twice(Triple t) { return {t.small, 2 * t.real, {t.many[2], t.many[0], 1}}; }
__device__ __noinline__ static Triple thrice(Triple t) { return {7, 3 * t.real, {t.many[1], 2, t.small}}; }
__device__ Triple (*functions[])(Triple) = {twice, thrice};

__global__ void calls(Triple given) {
    const int i = thread_number();
    given.many[i % 3] = fibonacci(i % 9);
    const Triple got = functions[in[i] & 1](given);
    out[i] = got.small + static_cast<int>(got.real) + 10 * got.many[0] + 100 * got.many[1] + 1000 * got.many[2];
}

__device__ __noinline__ static int space_of(const int *anywhere) {
    return *anywhere + 100 * static_cast<int>(__isGlobal(anywhere)) + 1000 * static_cast<int>(__isShared(anywhere));
}

__global__ void memory_spaces() {
    extern __shared__ int dynamic[];
    __shared__ short halves[64];
    const int i = thread_number();
    int own[16];
    for (int j = 0; j < 16; j++) own[(j + i) % 16] = in[j] * primes[(i + j) % 8];
    dynamic[threadIdx.x] = __ldg(&in[i]);
    halves[threadIdx.x] = static_cast<short>(-i);
    asm volatile("prefetch.global.L2 [%1]; ldu.global.u32 %0, [%1];" : "=r"(own[0]) : "l"(in));
    __syncthreads();
    const int4 four = reinterpret_cast<const int4 *>(dynamic)[threadIdx.x % 16];
    const int *const places[] = {&in[i], &dynamic[63 - threadIdx.x], &own[in[i] & 15]};
    out[i] = space_of(places[i % 3]) + four.x - four.w + halves[threadIdx.x ^ 1];
}

__global__ void barriers() {
    __shared__ int sums[128];
    const unsigned t = threadIdx.x;
    sums[t] = in[thread_number()];
    const int votes = __syncthreads_count(sums[t] > 0) + 200 * __syncthreads_and(t < 127) + 400 * __syncthreads_or(!t);
    for (unsigned half = 64; half > 0; half /= 2) {
        if (t < half) sums[t] += sums[t + half];
        if (half > 32) cg::this_thread_block().sync();
        __syncwarp();
    }
    __syncthreads();
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    const int neighbour = tile.shfl_down(static_cast<int>(t), 3);
    if (t % 32 < 20) out[thread_number()] = 1000 * sums[0] + votes + neighbour + __shfl_xor_sync(0xfffff, votes, 1);
}

// The last block to finish adds up the others' parts.
__global__ void last_block() {
    __shared__ bool is_last;
    out[1 + thread_number()] = in[thread_number()];
    __threadfence();
    asm volatile("fence.acq_rel.gpu;");
    __syncthreads();
    if (threadIdx.x == 0) is_last = atomicAdd(&out[COUNT - 1], 1) + 1 == static_cast<int>(gridDim.x);
    __syncthreads();
    for (unsigned block = 0; is_last && block < gridDim.x; block++)
        atomicAdd(&out[0], __ldcg(&out[1 + block * blockDim.x + threadIdx.x]));
}

__global__ void lock_in_a_warp() {
    const long long start = clock64();
    while (atomicCAS(&out[1], 0, 1) != 0) __nanosleep(20);
    __threadfence();
    *static_cast<volatile int *>(out) = *static_cast<volatile int *>(out) + thread_number() + (clock64() < start);
    __threadfence();
    atomicExch(&out[1], 0);
}

__global__ void async_copies() {
    __shared__ int4 staged[2][32];
    const unsigned t = threadIdx.x;
    __pipeline_memcpy_async(&staged[0][t], &in[4 * t], 16);
    __pipeline_commit();
    __pipeline_memcpy_async(&staged[1][t], &in[512 + 4 * t], 16, t % 5 * 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    const int first = staged[0][31 - t].y;
    asm volatile("cp.async.wait_all;" ::: "memory");
    reinterpret_cast<int4 *>(out)[t] = staged[1][t];
    out[128 + t] = first;
}

__global__ void heap_and_printf() {
    auto *own = static_cast<int *>(malloc(2 * sizeof(int)));
    assert(own);
    own[1] = in[5];
    printf("printed: %d %5.2f %s %lld %#x %c %%\n", own[1], 2.5, "text", -(1LL << 40), 255, 'z');
    free(own);
}

__global__ void mathematics() {
    const int i = thread_number();
    const float x = static_cast<float>(i) / 8;
    const __half2 pair = __hfma2(__floats2half2_rn(x, 2), __float2half2_rn(3), __float2half2_rn(1));
    const __nv_bfloat16 brain = __float2bfloat16(x) * __int2bfloat16_rn(in[i]) + __float2bfloat16(1);
    const double reals =
        sin(1e3 * i) + pow(1.0 * x, 1.5) + log(1.0 + i) + fmod(1.0 * i, 3.7) + cosf(x) + expf(-x) + hypotf(x, 3);
    out[i] = static_cast<int>(lrint(16 * reals)) + __half2int_rz(pair.x + pair.y) + __bfloat162int_rn(brain);
}

template <typename T, typename Stored, typename Sum, int M, int N, int K, typename Layout>
__global__ void fragments() {
    __shared__ __align__(32) Stored factors[COUNT];
    __shared__ __align__(32) Sum sums[COUNT];
    for (unsigned i = threadIdx.x; i < COUNT; i += 32) factors[i] = Stored(in[i]), sums[i] = Sum(in[COUNT - 1 - i]);
    __syncwarp();
    wmma::fragment<wmma::matrix_a, M, N, K, T, Layout> a;
    wmma::fragment<wmma::matrix_b, M, N, K, T, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> c;
    wmma::load_matrix_sync(a, factors, 32);
    wmma::load_matrix_sync(b, factors + 256, 32);
    wmma::load_matrix_sync(c, sums, 32, wmma::mem_col_major);
    wmma::mma_sync(c, a, b, c);
    for (int i = 0; i < c.num_elements; i++) c.x[i] = c.x[i] * Sum(2);
    wmma::store_matrix_sync(sums, c, 32, wmma::mem_row_major);
    __syncwarp();
    for (unsigned i = threadIdx.x; i < COUNT; i += 32) out[i] = static_cast<int>(sums[i]);
}

#define FOUR(kind, x) kind((x)[0]), kind((x)[1]), kind((x)[2]), kind((x)[3])
#define FULL_MMA(shape_and_types, kind, sums, bits)                                                                    \
    asm("mma.sync.aligned." shape_and_types " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"         \
        : FOUR(kind, sums)                                                                                             \
        : FOUR("r", bits), "r"((bits)[4]), "r"((bits)[5]))

template <typename T>
__device__ static void load_matrices(unsigned (&bits)[6]) {
    __shared__ __align__(16) T tile[COUNT];
    for (unsigned i = threadIdx.x; i < COUNT; i += 32) tile[i] = T(in[i]);
    __syncwarp();
    const auto row = static_cast<unsigned>(__cvta_generic_to_shared(tile)) + 32 * threadIdx.x;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : FOUR("=r", bits) : "r"(row));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(bits[4]), "=r"(bits[5])
                 : "r"(row + 16));
}

__global__ void matrix_products() {
    unsigned bits[6];
    float reals[4] = {1, 2, 3, 4};
    int whole[4] = {5, 6, 7, 8};
    double wide[2] = {9, 10};
    load_matrices<__half>(bits);
    FULL_MMA("m16n8k16.row.col.f32.f16.f16.f32", "+f", reals, bits);
    FULL_MMA("m16n8k32.row.col.s32.s8.u8.s32", "+r", whole, bits);
    load_matrices<__nv_bfloat16>(bits);
    FULL_MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "+f", reals, bits);
    for (unsigned i = 0; i < 6; i++) bits[i] = __float_as_uint(static_cast<float>(in[32 * i + threadIdx.x]));
    FULL_MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "+f", reals, bits);
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(wide[0]), "+d"(wide[1])
        : "d"(static_cast<double>(in[threadIdx.x])), "d"(static_cast<double>(in[99 + threadIdx.x])));
    for (unsigned i = 0; i < 4; i++) {
        out[32 * i + threadIdx.x] = static_cast<int>(reals[i]);
        out[128 + 32 * i + threadIdx.x] = whole[i];
        out[256 + 32 * i + threadIdx.x] = static_cast<int>(wide[i % 2]);
    }
}

template <typename... Parameters>
static void show(const char *name, void (*kernel)(Parameters...), dim3 grid, dim3 block, Parameters... arguments) {
    int values[COUNT] = {};
    cudaMemcpyToSymbol(out, values, sizeof values);
    for (int i = 0; i < COUNT; i++) values[i] = i * i * 37 % 101 % 9 - 4;
    cudaMemcpyToSymbol(in, values, sizeof values);
    kernel<<<grid, block, 256>>>(arguments...);
    cudaMemcpyFromSymbol(values, out, sizeof values);
    printf("%s: %s", name, cudaGetErrorName(cudaGetLastError()));
    for (const int value : values) printf(" %d", value);
    puts("");
}

int main() {
    show("three dimensions", three_dimensions, dim3(2, 3, 2), dim3(5, 3, 4));
    show("divergent loops", divergent_loops, 10, 100);
    show("jump table", jump_table, 2, 50);
    show("calls", calls, 2, 70, Triple{3, 4.0, {5, 6, 7}});
    show("memory spaces", memory_spaces, 3, 64);
    show("barriers", barriers, 3, 128);
    show("last block", last_block, 7, 96);
    show("lock in a warp", lock_in_a_warp, 2, 40);
    show("async copies", async_copies, 1, 32);
    show("heap and printf", heap_and_printf, 1, 1);
    show("mathematics", mathematics, 4, 64);
    show("wmma f16", fragments<half, half, float, 16, 16, 16, wmma::row_major>, 1, 32);
    show("wmma f16 sums", fragments<half, half, half, 32, 8, 16, wmma::col_major>, 1, 32);
    show("wmma bf16", fragments<nv_bfloat16, nv_bfloat16, float, 8, 32, 16, wmma::col_major>, 1, 32);
    show("wmma tf32", fragments<wmma::precision::tf32, float, float, 16, 16, 8, wmma::row_major>, 1, 32);
    show("wmma f64", fragments<double, double, double, 8, 8, 4, wmma::col_major>, 1, 32);
    show("wmma s8", fragments<signed char, signed char, int, 16, 16, 16, wmma::row_major>, 1, 32);
    show("matrix products", matrix_products, 1, 32);
}

// NOLINTEND(misc-const-correctness, clang-analyzer-core.UndefinedBinaryOperatorResult)
