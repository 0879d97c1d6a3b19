// How a gemm is shared out. C is cut into tiles, and some tiles are also cut along k (split-K). scheduler.cuh chooses
// the cuts, and this is what a kernel needs to find its own piece.
#pragma once

#include "kernels/common/divisor.cuh"
#include "kernels/common/matrix.cuh"
#include "kernels/common/pack.cuh"

struct Corner {
    size_t top, left;
};

// A whole tile, or one split of a tile.
struct Piece : Corner {
    size_t start, depth; // along k
    bool is_split;
    size_t partial; // where a split's tile of partial sums starts, among them all
};

// Tiles are numbered down bands of a few rows, so that those which run together share rows of A and columns of B in the
// L2 cache. The last band takes the rows left over as well, since a thin one of their own would share too little. All
// of this is counted in tiles.
struct TileOrder {
    unsigned across, height, last_height, last_band;
    Divisor by_band_size, by_height, by_last_height;

    __host__ __device__ uint2 place(unsigned tile) const {
        const unsigned band = smaller(by_band_size.quotient(tile), last_band), within = tile - band * height * across;
        const unsigned in_full = by_height.quotient(within), in_last = by_last_height.quotient(within);
        const unsigned x = band == last_band ? in_last : in_full;
        return {x, band * height + within - x * (band == last_band ? last_height : height)};
    }
};

inline TileOrder order_tiles(unsigned down, unsigned across, unsigned height) {
    const unsigned last_band = down / height - 1, last_height = down - last_band * height;
    return {across, height, last_height, last_band, Divisor(height * across), Divisor(height), Divisor(last_height)};
}

// The first `whole` tiles are one piece each. The other `split_tiles` are cut into `splits`, all but the last of which
// are `split_depth` deep. Each of those leaves a tile of partial sums, for reduce_splits.cuh to add up.
struct Schedule {
    size_t m, n, k, split_depth;
    unsigned rows, columns; // of a tile
    unsigned whole, split_tiles, splits;
    TileOrder order;
    Divisor by_split_tiles;

    __host__ __device__ unsigned pieces() const { return whole + split_tiles * splits; }
    __host__ __device__ unsigned area() const { return rows * columns; }
    size_t partial_sums() const { return size_t{split_tiles} * splits * area(); }

    __host__ __device__ Corner corner(unsigned tile) const {
        const uint2 place = order.place(tile);
        return {size_t{place.y} * rows, size_t{place.x} * columns};
    }

    // Whole tiles come first, then every first split, and so on. Short last splits therefore fill the gaps at the end.
    __host__ __device__ Piece piece(unsigned number) const {
        const bool is_split = number >= whole;
        const unsigned split = is_split ? by_split_tiles.quotient(number - whole) : 0;
        const size_t start = split * split_depth;
        return {corner(number - split * split_tiles), start, is_split ? smaller(split_depth, k - start) : k, is_split,
                size_t{number - whole} * area()};
    }

    // The part of C that a piece covers, as it is laid out in C or among the partial sums. Those are written in whole
    // packs, with zeros beyond C.
    template <typename T>
    __device__ Matrix<T> in_output(const Corner &piece, T *c) const {
        return {c + piece.top * n + piece.left, smaller(m - piece.top, rows), smaller(n - piece.left, columns), n};
    }
    template <typename Sum>
    __device__ Matrix<Sum> in_partial(const Piece &piece, Sum *partial) const {
        return {partial + piece.partial, smaller(m - piece.top, rows),
                smaller(round_up(n - piece.left, WIDEST<Sum>), columns), columns};
    }
    template <typename T>
    __device__ Matrix<T> destination(const Piece &piece, T *c, T *partial) const {
        return piece.is_split ? in_partial(piece, partial) : in_output(piece, c);
    }
};
