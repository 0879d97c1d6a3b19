// `omp-blocked` loads and stores an element of C for every multiply-add, and in the narrowest vectors.
//
// Here a tile of C stays in registers. With AVX2 it is 6 rows of 2 vectors: each value of k costs 2 loads of B and 6
// of A for 12 multiply-adds, so the arithmetic units are the limit. B is first packed, a block at a time, into the
// order in which the tiles read it, and the block stays in the L2 cache while all the thread's rows of A pass by.
//
// Each thread has a rectangle of C and a packed block of its own, so none ever waits for another.
#include <string.h>
#include <unistd.h>

#include "cpu/vector.h"

enum {
    ROWS = 6,
    VECTORS = VECTOR_BYTES == 64 ? 4 : 2, // AVX-512 has 32 registers to the others' 16
    COLUMNS = VECTORS * LANES,
    DEPTH = 256, // values of k in a packed block
};

// A packed block takes half of the L2 cache, and leaves the rest to A and C. The system may not know the size.
static size_t block_columns(void) {
    enum { SMALLEST = 256 << 10, LARGEST = 2 << 20 };
    const long cache = sysconf(_SC_LEVEL2_CACHE_SIZE);
    const size_t bytes = (cache < SMALLEST ? SMALLEST : smaller(cache, LARGEST)) / 2;
    return bytes / sizeof(Number) / DEPTH / COLUMNS * COLUMNS;
}

// A part of the product: c (rows × columns) gets a (rows × depth) · b (depth × columns).
typedef struct {
    const Number *a, *b;
    Number *c;
    size_t rows, columns, depth;
    bool adds; // to what c holds, which is the sum over the values of k before these
} Partition;

// Copies B into panels as wide as a tile, each of them contiguous. The last is filled out with zeros.
static void pack(Partition block, size_t n, Number *restrict packed) {
    const size_t whole = block.columns / COLUMNS * COLUMNS;
    for (size_t p = 0; p < block.depth; p++) {
        const Number *row = block.b + p * n;
        for (size_t j = 0; j < whole; j += COLUMNS) {
            for (size_t e = 0; e < COLUMNS; e += LINE) prefetch(row, 4 * n + j + e);
            for (size_t e = 0; e < COLUMNS; e += LANES)
                store(packed + j * block.depth + p * COLUMNS + e, load(row + j + e));
        }
        if (whole == block.columns) continue;
        Number *last = packed + whole * block.depth + p * COLUMNS;
        memset(last, 0, COLUMNS * sizeof(Number));
        memcpy(last, row + whole, (block.columns - whole) * sizeof(Number));
    }
}

// The rows of A that one row of tiles needs. Where they lie in A they may be a power of two apart, and so compete for
// the same sets of the L1 cache.
typedef struct {
    _Alignas(64) Number rows[ROWS][DEPTH + LINE];
} Strip;

// A whole tile, whose rows are `stride` apart in c. Nearly all the time is spent here. Inlined, it would have to
// share the registers with its callers' loops.
__attribute__((noinline)) static void multiply_tile(const Strip *a, const Number *panel, size_t depth, Number *c,
                                                    size_t stride, bool adds) {
    Vector sums[ROWS][VECTORS];
    for (size_t i = 0; i < ROWS; i++) {
        for (size_t v = 0; v < VECTORS; v++) sums[i][v] = (Vector){0};
        for (size_t j = 0; j < COLUMNS; j += LINE) prefetch(c, i * stride + j);
        prefetch(c, i * stride + COLUMNS - 1);
    }
#pragma GCC unroll 4
    for (size_t p = 0; p < depth; p++, panel += COLUMNS) { // the CPU's own prefetcher follows the panel
        for (size_t i = 0; i < ROWS; i++)
            for (size_t v = 0; v < VECTORS; v++) sums[i][v] += a->rows[i][p] * load(panel + v * LANES);
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < ROWS; i++) {
        for (size_t v = 0; v < VECTORS; v++) {
            Number *to = c + i * stride + v * LANES;
            store(to, adds ? load(to) + sums[i][v] : sums[i][v]);
        }
    }
}

// A tile that overhangs C is computed whole, to one side, and the part that exists is copied in.
static void multiply_edge(const Strip *a, Partition tile, size_t n) {
    Number whole[ROWS][COLUMNS];
    multiply_tile(a, tile.b, tile.depth, &whole[0][0], COLUMNS, false);
    for (size_t i = 0; i < tile.rows; i++)
        for (size_t j = 0; j < tile.columns; j++) tile.c[i * n + j] = whole[i][j] + (tile.adds ? tile.c[i * n + j] : 0);
}

static void multiply_block(const Job *job, Partition block, const Number *packed) {
    const size_t tiles = 1 + (block.columns - 1) / COLUMNS, lines_each = divide_up(divide_up(block.depth, LINE), tiles);
    for (size_t top = 0; top < block.rows; top += ROWS) {
        const size_t rows = smaller(ROWS, block.rows - top);
        const Number *a = block.a + top * job->k;
        Strip strip;
        for (size_t i = 0; i < ROWS; i++)
            memcpy(strip.rows[i], a + smaller(i, rows - 1) * job->k, block.depth * sizeof(Number));

        size_t asked = 0;
        for (size_t left = 0; left < block.columns; left += COLUMNS) {
            const Partition tile = {.b = packed + left * block.depth,
                                    .c = block.c + top * job->n + left,
                                    .rows = rows,
                                    .columns = smaller(COLUMNS, block.columns - left),
                                    .depth = block.depth,
                                    .adds = block.adds};
            // Each tile asks for its share of the next strip.
            for (size_t line = 0; line < lines_each && asked < block.depth; line++, asked += LINE)
                for (size_t i = 0; i < ROWS; i++) prefetch_to_l2(a, (ROWS + i) * job->k + asked);
            if (tile.rows == ROWS && tile.columns == COLUMNS)
                multiply_tile(&strip, tile.b, tile.depth, tile.c, job->n, tile.adds);
            else
                multiply_edge(&strip, tile, job->n);
        }
    }
}

static void multiply_rectangle(const Job *job, IndexRange rows, IndexRange columns, size_t widest, Number *packed) {
    const size_t blocks = divide_up(columns.count, widest), steps = divide_up(job->k, DEPTH);
    for (size_t across = 0; across < blocks; across++) {
        const IndexRange width = share(columns.count, COLUMNS, across, blocks);
        const size_t left = columns.first + width.first;
        for (size_t step = 0; step < steps; step++) {
            const IndexRange depth = share(job->k, LINE, step, steps);
            const Partition block = {.a = (const Number *)job->first + rows.first * job->k + depth.first,
                                     .b = (const Number *)job->second + depth.first * job->n + left,
                                     .c = (Number *)job->out + rows.first * job->n + left,
                                     .rows = rows.count,
                                     .columns = width.count,
                                     .depth = depth.count,
                                     .adds = step > 0};
            pack(block, job->n, packed);
            multiply_block(job, block, packed);
        }
    }
}

// How many threads should stand side by side, so that the largest rectangle is done soonest.
static size_t threads_across(const Job *job, size_t widest) {
    // Packing a column of B costs as much as multiplying it by this many rows, and likewise fetching a row of A.
    enum { PACKING = 32, FETCHING = 16 };
    const size_t threads = job->threads;
    size_t best = 1, least = SIZE_MAX;
    for (size_t across = 1; across <= threads; across++) {
        if (threads % across != 0) continue;
        const size_t rows = divide_up(job->m, threads / across * ROWS) * ROWS;
        const size_t columns = divide_up(job->n, across * COLUMNS) * COLUMNS;
        const size_t cost = (rows + PACKING) * columns + rows * FETCHING * divide_up(columns, widest);
        if (cost < least) best = across, least = cost;
    }
    return best;
}

static size_t scratch_bytes(const Job *job) { return job->threads * block_columns() * DEPTH * sizeof(Number); }

static void gemm(const Job *job) {
    const size_t widest = block_columns(), across = threads_across(job, widest), down = job->threads / across;
#pragma omp parallel for num_threads(job->threads) schedule(static)
    for (size_t part = 0; part < across * down; part++) {
        const IndexRange rows = share(job->m, ROWS, part / across, down);
        const IndexRange columns = share(job->n, COLUMNS, part % across, across);
        Number *packed = (Number *)job->scratch + part * widest * DEPTH;
        if (rows.count > 0) multiply_rectangle(job, rows, columns, widest, packed);
    }
}

VECTOR_CODE(gemm_omp_tuned, gemm, scratch_bytes);
