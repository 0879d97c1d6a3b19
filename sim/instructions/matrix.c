// The tensor cores' instructions: `mma`, `ldmatrix` and WMMA. Each spreads a small matrix, its fragment, over a warp's
// registers. Think of the warp as 8 groups of 4 lanes.
//
// Sums are rounded once, and not as the hardware does, so the bits are a GPU's only where the sum is exact.
#include "sim/checkers/races.h"
#include "sim/checkers/undefined.h"
#include "sim/instructions/form.h"
#include "sim/instructions/memory.h"
#include "sim/machine/formats.h"
#include "sim/profile/counters.h"
#include "sim/trace/graph.h"

typedef enum { MATRIX_A, MATRIX_B, MATRIX_C } MatrixRole;
enum { MAX_ELEMENTS = 512, IS_WMMA = 4 };

// To simulate one of these takes as long as so many ordinary steps, which a profile must budget for.
enum { MATRIX_STEPS = 256 };

typedef struct {
    MatrixRole role;
    bool is_wmma;
    PtxType type;
    unsigned rows, columns;
    unsigned each;     // elements in a register
    unsigned elements; // in a lane
    const uint32_t *registers;
} Fragment;

static Fragment fragment_of(const Instruction *in, MatrixRole role, PtxType type, const uint32_t *registers,
                            unsigned count) {
    const unsigned each = ptx_types[type].bytes < 4 ? 4 / ptx_types[type].bytes : 1;
    return (Fragment){
        role, in->variant & IS_WMMA, type,     role == MATRIX_B ? in->k : in->m, role == MATRIX_A ? in->k : in->n,
        each, each * count,          registers};
}

// Only WMMA's A and B may hold an element more than once.
static bool is_whole(Fragment f) {
    const unsigned size = f.rows * f.columns, held = f.elements * WARP_SIZE;
    if (f.type == PTX_NONE || f.rows == 0 || f.columns == 0 || size > MAX_ELEMENTS) return false;
    if (f.role == MATRIX_C) return held == size && f.rows % 8 == 0 && f.columns % 8 == 0;
    return f.is_wmma ? held >= size : held == size && (f.role == MATRIX_A ? f.rows % 8 == 0 : f.columns == 8);
}

// Where a lane's `element` lies in the matrix, counted along its rows. WMMA does not say, so its A and B are simply
// dealt out in order.
static unsigned position(Fragment f, unsigned lane, unsigned element) {
    const unsigned group = lane / 4, member = lane % 4, number = element / f.each, tiles_down = f.rows / 8;
    if (f.role == MATRIX_C)
        return (group + element / 2 % tiles_down * 8) * f.columns + element / 2 / tiles_down * 8 + 2 * member +
               element % 2;
    if (f.is_wmma) return (lane * f.elements + element) % (f.rows * f.columns);
    const unsigned along = member * f.each + element % f.each;
    if (f.role == MATRIX_A)
        return (group + number % tiles_down * 8) * f.columns + number / tiles_down * 4 * f.each + along;
    return (number * 4 * f.each + along) * f.columns + group;
}

static uint64_t element_bits(const Warp *warp, Fragment f, unsigned lane, unsigned element) {
    const unsigned bytes = ptx_types[f.type].bytes;
    return lane_read(&warp->registers[f.registers[element / f.each]], bytes == 8, lane) >>
           8 * bytes * (element % f.each);
}

// A register's elements must be set in order.
static void set_element(Launch *launch, Warp *warp, const Instruction *in, Fragment f, unsigned lane, unsigned element,
                        uint64_t bits, Tag tag) {
    const unsigned bytes = ptx_types[f.type].bytes, place = element % f.each;
    const uint32_t number = f.registers[element / f.each];
    const uint64_t before = place ? warp->registers[number].narrow[lane] : 0;
    lane_write(warp, number, lane, before | zero_extend(bits, bytes) << 8 * bytes * place,
               tag || !place ? tag : undefined_tag(launch, warp, in, number, lane));
}

typedef struct {
    double values[MAX_ELEMENTS];
    Tag tags[MAX_ELEMENTS];
} Tile;

static void collect(Launch *launch, Warp *warp, const Instruction *in, Fragment f, Tile *tile) {
    FOR_ALL_LANES (lane) {
        for (unsigned element = 0; element < f.elements; element++) {
            const unsigned at = position(f, lane, element) % MAX_ELEMENTS;
            const uint64_t bits = element_bits(warp, f, lane, element);
            tile->values[at] = ptx_is_float(f.type) ? float_value(bits, f.type) : (double)(int64_t)extend(bits, f.type);
            tile->tags[at] = undefined_tag(launch, warp, in, f.registers[element / f.each], lane);
        }
    }
}

static bool gather_warp(Launch *launch, Warp *warp, Lanes lanes) {
    lanes = warp_gather(warp, lanes, ALL_LANES);
    if (lanes && lanes != ALL_LANES) launch_unsupported(launch, "a matrix instruction in part of a warp");
    if (launch->counts) launch->steps += MATRIX_STEPS;
    if (lanes == ALL_LANES) races_sync_warp(launch, warp, lanes);
    return lanes == ALL_LANES;
}

// D, A, B and C. With only two types, A and B are f16.
static void product_fragments(const Instruction *in, Fragment f[4]) {
    const bool implied = !in->types[2];
    const uint8_t *sizes = in->group_sizes;
    f[0] = fragment_of(in, MATRIX_C, in->types[0], in->outputs, in->output_count);
    f[1] = fragment_of(in, MATRIX_A, implied ? PTX_F16 : in->types[1], in->inputs, sizes[1]);
    f[2] = fragment_of(in, MATRIX_B, implied ? PTX_F16 : in->types[2], in->inputs + sizes[1], sizes[2]);
    f[3] = fragment_of(in, MATRIX_C, in->types[implied ? 1 : 3], in->inputs + sizes[1] + sizes[2], sizes[3]);
}

static bool is_known_product(const Instruction *in) {
    Fragment f[4];
    product_fragments(in, f);
    return is_whole(f[0]) && is_whole(f[1]) && is_whole(f[2]) && is_whole(f[3]);
}

static void mma(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    if (!gather_warp(launch, warp, lanes)) return;
    Fragment f[4];
    Tile a = {0}, b = {0}, c = {0};
    product_fragments(in, f);
    collect(launch, warp, in, f[1], &a);
    collect(launch, warp, in, f[2], &b);
    collect(launch, warp, in, f[3], &c);
    FOR_ALL_LANES (lane) {
        for (unsigned element = 0; element < f[0].elements; element++) {
            const unsigned at = position(f[0], lane, element), row = at / in->n, column = at % in->n;
            double sum = c.values[at];
            Tag tag = c.tags[at];
            for (unsigned p = 0; p < in->k; p++) {
                sum += a.values[row * in->k + p] * b.values[p * in->n + column];
                if (!tag) tag = a.tags[row * in->k + p] ? a.tags[row * in->k + p] : b.tags[p * in->n + column];
            }
            const uint64_t bits = ptx_is_float(f[0].type) ? float_bits(sum, f[0].type, false)
                                  : fabs(sum) < 0x1p62    ? (uint64_t)(int64_t)sum
                                                          : 0;
            if (tag && launch->device->tracer) tag = launch->device->tracer->first_node;
            set_element(launch, warp, in, f[0], lane, element, bits, tag);
        }
    }
}

static Fragment moved_fragment(const Instruction *in) {
    const bool stores = in->output_count == 0;
    return fragment_of(in, (MatrixRole)(in->variant & ~IS_WMMA), in->types[0], stores ? in->inputs + 1 : in->outputs,
                       stores ? in->group_sizes[1] : in->output_count);
}

static bool is_known_fragment(const Instruction *in) { return is_whole(moved_fragment(in)); }

// The matrix and each of its rows must start on a multiple of 16 bytes, which an access of that size to the first two
// rows tests.
static bool check_alignment(Launch *launch, const Warp *warp, const Access *matrix, uint64_t row_bytes) {
    if ((matrix->addresses[0] | row_bytes) % MAX_ACCESS_BYTES == 0) return true;
    Access access = *matrix;
    access.bytes = MAX_ACCESS_BYTES;
    access.lanes = 3;
    access.addresses[1] = access.addresses[0] + row_bytes;
    access_next(launch, warp, &access, &(AccessPart){0});
    return !launch->stopped;
}

// The hardware moves a fragment as ldmatrix does: 16 bytes from each of 8 rows at a time.
static void count_fragment(Launch *launch, const Warp *warp, Access access, Fragment f, uint64_t row_bytes) {
    const bool by_columns = access.instruction->is_column_major;
    const unsigned rows = by_columns ? f.columns : f.rows,
                   pieces = f.rows * f.columns * access.bytes / MAX_ACCESS_BYTES;
    const uint64_t start = access.addresses[0];
    access.bytes = MAX_ACCESS_BYTES;
    for (unsigned first = 0; first < pieces; first += WARP_SIZE) {
        access.lanes = pieces - first < WARP_SIZE ? lane_bit(pieces - first) - 1 : ALL_LANES;
        FOR_ALL_LANES (lane)
            access.addresses[lane] = start + (first + lane) % rows * row_bytes + (first + lane) / rows * access.bytes;
        count_access(launch, warp, &access);
    }
}

// wmma.load and wmma.store, an element at a time. The stride, if it is given, is the last input.
static void wmma_move(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    if (!gather_warp(launch, warp, lanes)) return;
    const Fragment f = moved_fragment(in);
    const bool stores = in->output_count == 0;
    const unsigned bytes = ptx_types[f.type].bytes, last = 1u + (stores ? in->group_sizes[1] : 0);
    const uint64_t stride = in->input_count > last ? (uint32_t)input_at(warp, in, last, 0)
                            : in->is_column_major  ? f.rows
                                                   : f.columns;
    Access matrix;
    access_begin(&matrix, in, stores ? ACCESS_STORE : ACCESS_LOAD, in->space, bytes, ALL_LANES);
    access_locate(launch, warp, &matrix, 0);
    if (!check_alignment(launch, warp, &matrix, stride * bytes)) return;
    if (launch->counts) count_fragment(launch, warp, matrix, f, stride * bytes);
    for (unsigned element = 0; element < f.elements; element++) {
        Access access = matrix;
        FOR_ALL_LANES (lane) {
            const unsigned at = position(f, lane, element), row = at / f.columns, column = at % f.columns;
            access.addresses[lane] += (in->is_column_major ? column * stride + row : row * stride + column) * bytes;
            if (stores)
                lane_write(warp, REGISTER_SCRATCH, lane, element_bits(warp, f, lane, element),
                           undefined_tag(launch, warp, in, f.registers[element / f.each], lane));
        }
        if (stores) {
            memory_store(launch, warp, &access, scratch_registers, 1, bytes == 8);
            continue;
        }
        memory_load(launch, warp, &access, scratch_registers, 1, PTX_B32, true);
        FOR_ALL_LANES (lane)
            set_element(launch, warp, in, f, lane, element, warp->registers[REGISTER_SCRATCH].wide[lane],
                        undefined_tag(launch, warp, in, REGISTER_SCRATCH, lane));
    }
    races_sync_warp(launch, warp, ALL_LANES);
}

// Each output is an 8×8 matrix of 16-bit numbers, whose rows' addresses come from eight lanes. A lane gets two
// neighbours in its group's row, or with the variant set, in its group's column.
static void ldmatrix(Launch *launch, Warp *warp, const Instruction *in, Lanes lanes) {
    if (!gather_warp(launch, warp, lanes)) return;
    const Fragment f = {.type = PTX_B16, .each = 2, .registers = in->outputs};
    Access access;
    access_begin(&access, in, ACCESS_LOAD, in->space, MAX_ACCESS_BYTES,
                 ALL_LANES >> (WARP_SIZE - 8 * in->output_count));
    access_locate(launch, warp, &access, 0);
    count_access(launch, warp, &access);
    memory_load(launch, warp, &access, scratch_registers, 4, PTX_B32, false);
    FOR_ALL_LANES (lane) {
        for (unsigned element = 0; element < 2u * in->output_count; element++) {
            const unsigned group = lane / 4, along = lane % 4 * 2 + element % 2;
            const unsigned from = element / 2 * 8 + (in->variant ? along : group), column = in->variant ? group : along;
            const uint32_t number = scratch_registers[column / 2];
            set_element(launch, warp, in, f, lane, element, warp->registers[number].narrow[from] >> 16 * (column % 2),
                        undefined_tag(launch, warp, in, number, from));
        }
    }
    races_sync_warp(launch, warp, ALL_LANES);
}

static bool has_up_to_four(const Instruction *in) { return in->output_count <= 4; }

const Form matrix_forms[] = {
    {"mma.sync", .execute = mma, .accepts = is_known_product},
    {"ldmatrix.sync", .execute = ldmatrix, .accepts = has_up_to_four},
    {"ldmatrix.sync.trans", .execute = ldmatrix, .variant = 1, .accepts = has_up_to_four},
    {"wmma.mma.sync", .execute = mma, .variant = IS_WMMA, .accepts = is_known_product},
    {"wmma.load.a.sync", .execute = wmma_move, .variant = IS_WMMA | MATRIX_A, .accepts = is_known_fragment},
    {"wmma.load.b.sync", .execute = wmma_move, .variant = IS_WMMA | MATRIX_B, .accepts = is_known_fragment},
    {"wmma.load.c.sync", .execute = wmma_move, .variant = IS_WMMA | MATRIX_C, .accepts = is_known_fragment},
    {"wmma.store.d.sync", .execute = wmma_move, .variant = IS_WMMA | MATRIX_C, .no_output = true,
     .accepts = is_known_fragment},
    {0},
};
