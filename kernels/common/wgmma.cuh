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

// How wgmma is told of an operand. `next_tile` is the distance in bytes to where its rows go on, if they do.
__device__ inline uint64_t describe(const void *first, unsigned next_tile = 16) {
    constexpr uint64_t SWIZZLED = uint64_t{1} << 62, ADDRESS_MASK = 0x3ffff;
    return (shared_address(first) & ADDRESS_MASK) / 16 | uint64_t{next_tile / 16} << 16 |
           uint64_t{SWIZZLE_GROUP / 16} << 32 | SWIZZLED;
}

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
    for (float &sum : sums) asm volatile("" : "+f"(sum));
}

// The instruction names each of a thread's sums.
// clang-format off
#define WGMMA_NAMES_64 \
    "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29," \
    "%30,%31,%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49,%50,%51,%52,%53,%54,%55,%56," \
    "%57,%58,%59,%60,%61,%62,%63"
#define WGMMA_NAMES_128 WGMMA_NAMES_64 \
    ",%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90," \
    "%91,%92,%93,%94,%95,%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111,%112,%113," \
    "%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
#define WGMMA_SUMS_4(as, at, i) as((at)[i]), as((at)[(i) + 1]), as((at)[(i) + 2]), as((at)[(i) + 3])
#define WGMMA_SUMS_16(as, at, i) WGMMA_SUMS_4(as, at, i), WGMMA_SUMS_4(as, at, (i) + 4), \
                                 WGMMA_SUMS_4(as, at, (i) + 8), WGMMA_SUMS_4(as, at, (i) + 12)
#define WGMMA_SUMS_64(as, at, i) WGMMA_SUMS_16(as, at, i), WGMMA_SUMS_16(as, at, (i) + 16), \
                                 WGMMA_SUMS_16(as, at, (i) + 32), WGMMA_SUMS_16(as, at, (i) + 48)
#define WGMMA_SUMS_128(as, at) WGMMA_SUMS_64(as, at, 0), WGMMA_SUMS_64(as, at, 64)

// sums = A·B + (add ? sums : 0), with f32 sums. A is 64×16, and B is 16×256 or 16×128, by the number of sums.
// The last four arguments say that neither is negated, and that B's rows, unlike A's, run across k.
#define WGMMA_256(types) \
    asm volatile("{ .reg .pred add; setp.ne.u32 add, %130, 0;" \
                 "  wgmma.mma_async.sync.aligned.m64n256k16.f32." types \
                 "  {" WGMMA_NAMES_128 "}, %128, %129, add, 1, 1, 0, 1; }" \
                 : WGMMA_SUMS_128("+f", sums) : "l"(a), "l"(b), "r"(+add))
#define WGMMA_128(types) \
    asm volatile("{ .reg .pred add; setp.ne.u32 add, %66, 0;" \
                 "  wgmma.mma_async.sync.aligned.m64n128k16.f32." types \
                 "  {" WGMMA_NAMES_64 "}, %64, %65, add, 1, 1, 0, 1; }" \
                 : WGMMA_SUMS_64("+f", sums, 0) : "l"(a), "l"(b), "r"(+add))

template <typename T, int COUNT>
__device__ void wgmma(float (&sums)[COUNT], uint64_t a, uint64_t b, bool add) {
    if constexpr (COUNT == 128 && IS_BF16<T>) WGMMA_256("bf16.bf16");
    if constexpr (COUNT == 128 && !IS_BF16<T>) WGMMA_256("f16.f16");
    if constexpr (COUNT == 64 && IS_BF16<T>) WGMMA_128("bf16.bf16");
    if constexpr (COUNT == 64 && !IS_BF16<T>) WGMMA_128("f16.f16");
}
// clang-format on

// Dynamic shared memory, as a T that holds such tiles. The launch must give alignof(T) bytes to spare.
template <typename T>
__device__ T &aligned_shared() {
    char *const bytes = dynamic_shared<char>();
    return *reinterpret_cast<T *>(bytes + -shared_address(bytes) % alignof(T));
}
