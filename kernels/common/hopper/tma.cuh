// Hopper's Tensor Memory Accelerator (TMA): one thread asks for a whole tile, and the hardware works out the addresses,
// fills what lies outside the matrix with zeros, and reports to a barrier in shared memory.
#pragma once

#include <cuda.h>

#include "kernels/common/hopper/wgmma.cuh"
#include "kernels/common/matrix.cuh"

// The TMA reads a matrix's description where the launch put it, so a kernel must not take a copy of that argument.
// Cards before 7.0 have no way to say so, and never run such a kernel.
#if CUDART_VERSION < 12000 || (defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700)
#define IN_PLACE
#else
#define IN_PLACE __grid_constant__
#endif

// A box is the tile that one copy moves. Its rows are those of the swizzle, and its columns are counted in 16 bits.
constexpr int BOX_COLUMNS = SWIZZLE_ROW / sizeof(uint16_t);

// Coordinates, those of an overhanging tile too, must fit an int.
constexpr size_t TMA_LONGEST = INT32_MAX / 2;

#if CUDART_VERSION < 12000
// CUDA 11 has neither the TMA nor wgmma. The kernels that use them are compiled empty, and never chosen.
struct CUtensorMap {
    uint64_t unused;
};

template <typename T>
bool map_matrix(CUtensorMap *, Matrix<T>, unsigned, Error *error) {
    return cuda_ok(cudaErrorNotSupported, error);
}
#else
// Describes a matrix to the TMA. Its rows must start on 16-byte boundaries. The driver does this, and cudart finds its
// function without linking it.
template <typename T>
bool map_matrix(CUtensorMap *map, Matrix<T> matrix, unsigned box_rows, Error *error) {
    const char *const name = "cuTensorMapEncodeTiled";
    void *encode = nullptr;
#if CUDART_VERSION >= 12050
    if (!cuda_ok(cudaGetDriverEntryPointByVersion(name, &encode, 12000, cudaEnableDefault), error)) return false;
#else
    if (!cuda_ok(cudaGetDriverEntryPoint(name, &encode, cudaEnableDefault), error)) return false;
#endif
    const cuuint64_t extents[] = {matrix.columns * sizeof(T) / sizeof(uint16_t), matrix.rows},
                     stride = matrix.stride * sizeof(T);
    const cuuint32_t box[] = {BOX_COLUMNS, box_rows}, steps[] = {1, 1};
    const CUresult status =
        !encode ? CUDA_ERROR_NOT_FOUND
                : reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
                      map, CU_TENSOR_MAP_DATA_TYPE_UINT16, 2, const_cast<std::remove_const_t<T> *>(matrix.data),
                      extents, &stride, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                      CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return status == CUDA_SUCCESS ||
           fail(error, EXIT_INTERNAL, "%s failed with status %d: update the driver", name, static_cast<int>(status));
}
#endif

// A barrier that counts both arrivals and bytes. When all have come, its phase ends and the next begins.
struct Barrier {
    uint64_t state;

    __device__ void set_up(unsigned arrivals) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals) : "memory");
    }

    __device__ void arrive() {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
    }

    // The thread goes on, and its arrival follows the copies that it has started with cp.async.
    __device__ void arrive_after_copies() {
        asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(shared_address(this)) : "memory");
    }

    __device__ void arrive_and_expect(unsigned bytes) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)), "r"(bytes)
                     : "memory");
    }

    // Arrives at this barrier's twin in a block of the same cluster.
    __device__ void arrive_in(unsigned block) {
        asm volatile("{ .reg .b32 twin; mapa.shared::cluster.u32 twin, %0, %1;"
                     "  mbarrier.arrive.shared::cluster.b64 _, [twin]; }" ::"r"(shared_address(this)),
                     "r"(block)
                     : "memory");
    }

    __device__ bool has_ended(unsigned parity) const {
        unsigned ended;
        asm volatile("{ .reg .pred ended; mbarrier.try_wait.parity.shared::cta.b64 ended, [%1], %2;"
                     "  selp.u32 %0, 1, 0, ended; }"
                     : "=r"(ended)
                     : "r"(shared_address(this)), "r"(parity)
                     : "memory");
        return ended;
    }

    // Waits out an even or an odd phase.
    __device__ void wait(unsigned parity) const {
        while (!has_ended(parity)) continue;
    }

    // A miscounted barrier would hang the GPU. This crashes the kernel after some seconds instead. It is not for warps
    // with wgmma under way: given such a way out, the compiler makes each wgmma wait for the last.
    __device__ void wait_or_crash(unsigned parity) const {
        constexpr long long PATIENCE = 1LL << 34; // clock ticks
        if (has_ended(parity)) return;
        for (const long long begun = clock64(); !has_ended(parity);)
            if (clock64() - begun > PATIENCE) __trap();
    }
};

// A thread that has set barriers up says this before the TMA or another block may use them.
__device__ inline void publish_barriers() { asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory"); }

// __syncthreads, for warps that come to it from different places in the code.
__device__ inline void sync_block() { asm volatile("bar.sync 0;" ::: "memory"); }

// The same for all the blocks of a cluster. It orders no memory but what has been published.
__device__ inline void sync_cluster() {
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

// The first copy would otherwise wait for the matrix's description to come from memory.
__device__ inline void prefetch_map(const CUtensorMap &map) { asm volatile("prefetch.tensormap [%0];" ::"l"(&map)); }

// `blocks` is 0 for this block alone. Otherwise it has a bit for each block of the cluster that is to get the box, at
// the same place and the same barrier.
__device__ inline void load_box(void *box, const CUtensorMap &map, unsigned top, unsigned left, Barrier &barrier,
                                unsigned blocks) {
#define TMA_LOAD "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
    if (blocks == 0)
        asm volatile(TMA_LOAD " [%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(box)), "l"(&map), "r"(left), "r"(top),
                     "r"(shared_address(&barrier))
                     : "memory");
    if (blocks != 0)
        asm volatile(TMA_LOAD ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(box)),
                     "l"(&map), "r"(left), "r"(top), "r"(shared_address(&barrier)), "h"(static_cast<uint16_t>(blocks))
                     : "memory");
#undef TMA_LOAD
}

// Writes only what lies inside the matrix.
__device__ inline void store_box(const void *box, const CUtensorMap &map, unsigned top, unsigned left) {
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%1, {%2, %3}], [%0];"
                 "cp.async.bulk.commit_group;" ::"r"(shared_address(box)),
                 "l"(&map), "r"(left), "r"(top)
                 : "memory");
}

// Waits until this thread's stores have no more need of their boxes.
__device__ inline void wait_for_stores() { asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory"); }
