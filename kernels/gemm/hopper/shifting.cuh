// Fills the ring of pipeline.cuh without the TMA, which cannot read rows that start off a 16-byte boundary. This spares
// the copy into padded rows, which in a thin or a small product takes longer than the product.
//
//   a warpgroup copies the aligned packs   --landed-->   a warpgroup shifts each row   --full-->   the consumers
//   that each row lies in                                to its start, in place
//
// A row of a box is 8 packs long, and so lies in 9. The ninth, its overhang, is kept apart from the ring.
#pragma once

#include "kernels/common/copy.cuh"
#include "kernels/common/unaligned.cuh"
#include "kernels/gemm/hopper/pipeline.cuh"

namespace hopper {

constexpr unsigned ROW_PACKS = SWIZZLE_ROW / PACK_BYTES, ROWS_AT_ONCE = WARPGROUP / ROW_PACKS;

// The rows of a stage are counted through A's box and then B's.
__device__ inline char *stage_row(const Ring &ring, unsigned row) {
    return ring.first_a() + ring.offset() + row * SWIZZLE_ROW;
}
__device__ inline char *overhang(const Ring &ring, unsigned row) {
    return ring.end() + ring.pipeline.tiling.epilogue_bytes + ring.offset() / ROW_PACKS + row * PACK_BYTES;
}

// This thread's share of copying an operand's boxes: one pack in every ROWS_AT_ONCE rows. All those rows are equally
// far off a boundary, since boxes start at multiples of 8 in both directions.
template <typename T>
struct BoxCopy {
    const unsigned row = threadIdx.x / ROW_PACKS, pack = threadIdx.x % ROW_PACKS;
    const Matrix<const T> matrix;
    const unsigned offset = offset_in_pack(&matrix(row, 0));
    const size_t pass_bytes = ROWS_AT_ONCE * matrix.stride * sizeof(T);

    __device__ explicit BoxCopy(Matrix<const T> operand) : matrix(operand) {}

    // Copies `passes` times ROWS_AT_ONCE rows from (top, left) to a stage, from its row `first` on. Zeros stand for
    // what lies outside the matrix.
    __device__ void start(const Ring &ring, unsigned first, unsigned passes, unsigned top, unsigned left) const {
        const int rows = static_cast<int>(matrix.rows - top - row), columns = static_cast<int>(matrix.columns - left);
        const int bytes = min(columns, BOX_COLUMNS) * static_cast<int>(sizeof(T)) + static_cast<int>(offset);
        const auto bytes_in = [&](unsigned pass, unsigned number) {
            const int rest = bytes - static_cast<int>(number * PACK_BYTES);
            return static_cast<int>(pass * ROWS_AT_ONCE) < rows ? min(max(rest, 0), static_cast<int>(PACK_BYTES)) : 0;
        };
        const char *const from = reinterpret_cast<const char *>(&matrix(top + row, left)) - offset;
        char *const to = stage_row(ring, first) + swizzled(row, pack * PACK_BYTES);
#pragma unroll 4
        for (unsigned pass = 0; pass < passes; pass++)
            copy_part_of_pack(to + pass * ROWS_AT_ONCE * SWIZZLE_ROW, from + pass * pass_bytes + pack * PACK_BYTES,
                              bytes_in(pass, pack));
#pragma unroll 1
        for (unsigned pass = pack; offset > 0 && pass < passes; pass += ROW_PACKS)
            copy_part_of_pack(overhang(ring, first + row + pass * ROWS_AT_ONCE), from + pass * pass_bytes + SWIZZLE_ROW,
                              bytes_in(pass, ROW_PACKS));
    }
};

template <typename T>
__device__ void copy_rows(Ring &ring, Matrix<const T> a, Matrix<const T> b) {
    const Pipeline &pipeline = ring.pipeline;
    const Tiling &tiling = pipeline.tiling;
    const BoxCopy<T> of_a(a), of_b(b);
    const Piece first = pipeline.schedule.piece(blockIdx.z);
    start_together(pipeline);
    for_each_piece(pipeline, first, [&](const Piece &piece, unsigned top, unsigned left, unsigned steps) {
#pragma unroll 1
        for (unsigned p = piece.start; steps > 0; steps--, p += DEPTH, ring.advance()) {
            ring.wait_until_empty();
            of_a.start(ring, 0, tiling.rows / ROWS_AT_ONCE, top, p);
#pragma unroll 1
            for (unsigned box = 0; box < tiling.warpgroups; box++)
                of_b.start(ring, tiling.rows + box * DEPTH, DEPTH / ROWS_AT_ONCE, p, left + box * BOX_COLUMNS);
            ring.barriers().landed[ring.stage].arrive_after_copies();
        }
    });
    commit_copies();
    wait_for_copies<0>();
}

// A thread shifts a whole row. Its neighbours have the next rows, which the swizzle puts in other banks.
__device__ inline void shift_row(const Ring &ring, unsigned row, unsigned offset) {
    const auto place = [&](unsigned pack) {
        return reinterpret_cast<RawPack *>(stage_row(ring, 0) + swizzled(row, pack * PACK_BYTES));
    };
    RawPack packs[ROW_PACKS + 1];
#pragma unroll
    for (unsigned pack = 0; pack < ROW_PACKS; pack++) packs[pack] = *place(pack);
    packs[ROW_PACKS] = *reinterpret_cast<const RawPack *>(overhang(ring, row));
    shift_down(packs, offset);
#pragma unroll
    for (unsigned pack = 0; pack < ROW_PACKS; pack++) *place(pack) = packs[pack];
}

template <typename T>
__device__ void shift_rows(Ring &ring, Matrix<const T> a, Matrix<const T> b) {
    const Pipeline &pipeline = ring.pipeline;
    const Tiling &tiling = pipeline.tiling;
    const unsigned thread = threadIdx.x % WARPGROUP;
    const unsigned in_a = offset_in_pack(&a(thread, 0)), in_b = offset_in_pack(&b(thread, 0));
    const unsigned first = a.stride % WIDEST<T> == 0 ? tiling.rows : 0;
    const unsigned end = tiling.rows + (b.stride % WIDEST<T> == 0 ? 0 : tiling.warpgroups * DEPTH);
    start_together(pipeline);
    for_each_piece(pipeline, pipeline.schedule.piece(blockIdx.z),
                   [&](const Piece &, unsigned, unsigned, unsigned steps) {
#pragma unroll 1
                       for (; steps > 0; steps--, ring.advance()) {
                           ring.barriers().landed[ring.stage].wait_or_crash(ring.parity);
#pragma unroll 1
                           for (unsigned row = first + thread; row < end; row += WARPGROUP)
                               if (const unsigned offset = row < tiling.rows ? in_a : in_b; offset > 0)
                                   shift_row(ring, row, offset);
                           publish_shared();
                           ring.barriers().full[ring.stage].arrive();
                       }
                   });
}

} // namespace hopper
