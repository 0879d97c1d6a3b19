// Hopper's `wgmma`: four warps, a warpgroup, multiply tiles straight from shared memory, and go on while it is done.
// Only code compiled for sm_90a has it, and only cards of compute capability 9.0 run that.
#pragma once

#include "kernels/common/narrow.cuh"

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
constexpr bool HAS_WGMMA = true;
#else
constexpr bool HAS_WGMMA = false;
#endif

constexpr int WARPGROUP = 128;

// A kernel whose body is under `if constexpr (HAS_WGMMA)` is empty for other targets, and CUDA does not say which code
// it chose. So the empty one is marked: its launch bounds are one warp, too few for a warpgroup.
#define WGMMA_BOUNDS(threads) __launch_bounds__(HAS_WGMMA ? (threads) : 32, 1)

// Whether this card gets the real code of a kernel that has WGMMA_BOUNDS.
template <typename Kernel>
bool has_wgmma(Kernel kernel) {
    cudaFuncAttributes compiled;
    return cudaFuncGetAttributes(&compiled, kernel) == cudaSuccess && compiled.maxThreadsPerBlock >= WARPGROUP;
}

__device__ inline unsigned shared_address(const void *pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// Tiles have rows of 128 bytes. In each group of 8 rows, row r keeps its 16-byte piece p at place p ^ r, so that a
// column of pieces covers all the banks. This "swizzle" goes by address, so a group must be aligned to its size.
constexpr unsigned SWIZZLE_ROW = 128, SWIZZLE_GROUP = 8 * SWIZZLE_ROW;

// Where a row's byte lies in such a tile.
__device__ inline unsigned swizzled(unsigned row, unsigned byte) { return row * SWIZZLE_ROW + (byte ^ row % 8 * 16); }

// How wgmma is told of an operand in such a tile. Its addresses count in units of 16 bytes.
__device__ inline uint64_t describe(const void *first) {
    constexpr uint64_t SWIZZLED = uint64_t{1} << 62, UNUSED_STRIDE = 1 << 16, ADDRESS_MASK = 0x3ffff;
    return (shared_address(first) & ADDRESS_MASK) / 16 | UNUSED_STRIDE | uint64_t{SWIZZLE_GROUP / 16} << 32 | SWIZZLED;
}

// The same operand, `bytes` further on. Only the lower word changes.
__device__ inline uint64_t moved(uint64_t operand, unsigned bytes) {
    return operand >> 32 << 32 | (static_cast<unsigned>(operand) + bytes / 16);
}

// __syncthreads, for one warpgroup. Barrier 0 is the whole block's.
__device__ inline void sync_warpgroup(unsigned warpgroup) {
    asm volatile("bar.sync %0, %1;" ::"r"(warpgroup + 1), "n"(WARPGROUP) : "memory");
}

// True in one lane of the warp. Unlike a test of the lane's number, it tells the compiler that only one goes on.
__device__ inline bool elect_one() {
    unsigned elected;
    asm volatile("{ .reg .pred elected; elect.sync _|elected, 0xffffffff; selp.u32 %0, 1, 0, elected; }"
                 : "=r"(elected));
    return elected;
}

// One warpgroup can give up registers for others to take. Each of its threads then has COUNT.
template <int COUNT>
__device__ void give_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(COUNT));
}
template <int COUNT>
__device__ void take_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(COUNT));
}

// A thread that wrote to shared memory says this before the TMA or wgmma may read it.
__device__ inline void publish_shared() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

// A group of wgmma stands between these two.
__device__ inline void open_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void close_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Waits for all of this warp's groups but the LATEST few.
template <int LATEST>
__device__ void wait_for_products() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(LATEST) : "memory");
}

// Waits for every group. The compiler is told that the sums change here, so that it reads none of them sooner.
template <int COUNT>
__device__ void wait_for_sums(float (&sums)[COUNT]) {
    wait_for_products<0>();
#pragma unroll
    for (int i = 0; i < COUNT; i++) asm volatile("" : "+f"(sums[i]));
}

// The instruction names each of a thread's sums, of which it has half as many as the product has columns.
// clang-format off
#define WGMMA_NAMES_16 "%0,%1,%2,%3,%4,%5,%6,%7"
#define WGMMA_NAMES_32 WGMMA_NAMES_16 ",%8,%9,%10,%11,%12,%13,%14,%15"
#define WGMMA_NAMES_48 WGMMA_NAMES_32 ",%16,%17,%18,%19,%20,%21,%22,%23"
#define WGMMA_NAMES_64 WGMMA_NAMES_48 ",%24,%25,%26,%27,%28,%29,%30,%31"
#define WGMMA_NAMES_80 WGMMA_NAMES_64 ",%32,%33,%34,%35,%36,%37,%38,%39"
#define WGMMA_NAMES_96 WGMMA_NAMES_80 ",%40,%41,%42,%43,%44,%45,%46,%47"
#define WGMMA_NAMES_112 WGMMA_NAMES_96 ",%48,%49,%50,%51,%52,%53,%54,%55"
#define WGMMA_NAMES_128 WGMMA_NAMES_112 ",%56,%57,%58,%59,%60,%61,%62,%63"
#define WGMMA_NAMES_144 WGMMA_NAMES_128 ",%64,%65,%66,%67,%68,%69,%70,%71"
#define WGMMA_NAMES_160 WGMMA_NAMES_144 ",%72,%73,%74,%75,%76,%77,%78,%79"
#define WGMMA_NAMES_176 WGMMA_NAMES_160 ",%80,%81,%82,%83,%84,%85,%86,%87"
#define WGMMA_NAMES_192 WGMMA_NAMES_176 ",%88,%89,%90,%91,%92,%93,%94,%95"
#define WGMMA_NAMES_208 WGMMA_NAMES_192 ",%96,%97,%98,%99,%100,%101,%102,%103"
#define WGMMA_NAMES_224 WGMMA_NAMES_208 ",%104,%105,%106,%107,%108,%109,%110,%111"
#define WGMMA_NAMES_240 WGMMA_NAMES_224 ",%112,%113,%114,%115,%116,%117,%118,%119"
#define WGMMA_NAMES_256 WGMMA_NAMES_240 ",%120,%121,%122,%123,%124,%125,%126,%127"
#define WGMMA_SUMS_4(as, at, i) as((at)[i]), as((at)[(i) + 1]), as((at)[(i) + 2]), as((at)[(i) + 3])
#define WGMMA_SUMS_16(as, at, i) WGMMA_SUMS_4(as, at, i), WGMMA_SUMS_4(as, at, (i) + 4), \
                                 WGMMA_SUMS_4(as, at, (i) + 8), WGMMA_SUMS_4(as, at, (i) + 12)
#define WGMMA_SUMS_64(as, at, i) WGMMA_SUMS_16(as, at, i), WGMMA_SUMS_16(as, at, (i) + 16), \
                                 WGMMA_SUMS_16(as, at, (i) + 32), WGMMA_SUMS_16(as, at, (i) + 48)
#define WGMMA_SUMS_128(as, at) WGMMA_SUMS_64(as, at, 0), WGMMA_SUMS_64(as, at, 64)

#define WGMMA_OF(width, types) \
    asm volatile("{ .reg .pred add; setp.ne.u32 add, %130, 0;" \
                 "  wgmma.mma_async.sync.aligned.m64n" #width "k16.f32." types \
                 "  {" WGMMA_NAMES_##width "}, %128, %129, add, 1, 1, 1, 0; }" \
                 : WGMMA_SUMS_128("+f", sums) : "l"(left), "l"(right), "r"(+add))
#define WGMMA_CASE(width) \
    if constexpr (WIDTH == (width) && IS_BF16<T>) WGMMA_OF(width, "bf16.bf16"); \
    if constexpr (WIDTH == (width) && !IS_BF16<T>) WGMMA_OF(width, "f16.f16");

// sums = left·right + (add ? sums : 0), for 64×16 and 16×WIDTH elements. Both are in shared memory, and both transposed:
// a row there is a column of the operand. The last four arguments say that, and that neither is negated.
template <typename T, int WIDTH>
__device__ void wgmma(float (&sums)[128], uint64_t left, uint64_t right, bool add) {
    WGMMA_CASE(16) WGMMA_CASE(32) WGMMA_CASE(48) WGMMA_CASE(64) WGMMA_CASE(80) WGMMA_CASE(96) WGMMA_CASE(112)
    WGMMA_CASE(128) WGMMA_CASE(144) WGMMA_CASE(160) WGMMA_CASE(176) WGMMA_CASE(192) WGMMA_CASE(208) WGMMA_CASE(224)
    WGMMA_CASE(240) WGMMA_CASE(256)
}

// The same in f16 and 128 wide, with the left operand spread over the warpgroup's registers.
__device__ inline void wgmma_from_registers(float (&sums)[64], const unsigned (&left)[4], uint64_t right, bool add) {
    asm volatile("{ .reg .pred add; setp.ne.u32 add, %69, 0;"
                 "  wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16"
                 "  {" WGMMA_NAMES_128 "}, {%64, %65, %66, %67}, %68, add, 1, 1, 0; }"
                 : WGMMA_SUMS_64("+f", sums, 0)
                 : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "l"(right), "r"(+add));
}
// clang-format on

// Dynamic shared memory, aligned for such tiles.
__device__ inline char *aligned_shared() {
    extern __shared__ __align__(SWIZZLE_GROUP) char tiles[];
    return tiles;
}
