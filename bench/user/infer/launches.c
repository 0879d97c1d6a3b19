#include "bench/user/infer/launches.h"

#include <string.h>

#include "bench/user/storage.h"

enum { MOST_THREADS = 1024, TILES_TRIED = 5, LARGEST_TILE = 256, MOST_EACH = 8, GENEROUS_SHARED = 40 << 10 };

typedef struct {
    size_t items[TILES_TRIED], count;
} Tiles;

// The constants that might be a tile's side. A literal is taken only if no name has one, and the sides of a
// fixed size not at all.
static Tiles tiles_of(const UserKernel *kernel, Shape fixed) {
    Tiles tiles = {0};
    for (size_t i = 0; kernel->traits.tiled && i < kernel->constants.count && tiles.count < TILES_TRIED; i++) {
        const size_t side = kernel->constants.items[i];
        if (i == kernel->named_constants && tiles.count > 0) break;
        if (side == fixed.m || side == fixed.n || side == fixed.k || side == fixed.filter || side == fixed.filter / 2)
            continue;
        if (side <= MOST_THREADS && (i < kernel->named_constants || side > 2)) tiles.items[tiles.count++] = side;
    }
    return tiles;
}

static void add_block(Blocks *blocks, size_t x, size_t y) {
    const Block block = {(unsigned)x, (unsigned)y};
    bool wanted = x > 0 && y > 0 && x * y <= MOST_THREADS;
    for (size_t i = 0; i < blocks->count; i++) wanted = wanted && !block_equal(blocks->items[i], block);
    if (wanted) APPEND(blocks, block);
}

// The side of the output that is not a size, as the 4 of `transform`; or 0.
static unsigned fixed_side(Op op) {
    const size_t columns = problem_output((Problem){op, TYPE_F32, shape_for(op, 64, 64, 64)}).columns;
    return columns > 1 && columns < 64 ? (unsigned)columns : 0;
}

static void list_blocks(const UserKernel *kernel, Shape fixed, Blocks *blocks) {
    const Tiles tiles = tiles_of(kernel, fixed);
    const bool flat = !kernel->traits.thread_y;
    if (!kernel->traits.thread_index) {
        add_block(blocks, 1, 1);
        return;
    }
    const bool is_sum = operation_is_reduction(kernel->op); // whose constants under 64 are about warps
    for (size_t i = 0; i < tiles.count; i++)
        if (!is_sum || tiles.items[i] >= 64) add_block(blocks, tiles.items[i], flat ? 1 : tiles.items[i]);
    // Small flat blocks come first, since one that is too large for its tile may pass by luck.
    if (flat && blocks->count == 0) add_block(blocks, 256, 1);
    for (size_t threads = 32; flat && threads <= MOST_THREADS; threads *= 2) add_block(blocks, threads, 1);
    for (size_t i = 0; i < tiles.count * tiles.count; i++) {
        const size_t x = tiles.items[i / tiles.count], y = tiles.items[i % tiles.count];
        add_block(blocks, flat ? x * y : x, flat ? 1 : y);
    }
    // Each thread may compute several elements of a tile.
    for (size_t i = 0; !flat && i < tiles.count * tiles.count; i++) {
        const size_t side = tiles.items[i / tiles.count], each = tiles.items[i % tiles.count];
        if (side % each != 0 || side == each) continue;
        add_block(blocks, side, side / each);
        add_block(blocks, side / each, side);
        add_block(blocks, side / each, side / each);
    }
    static const unsigned square_sides[] = {16, 32, 8, 4};
    const Block usual = operation(kernel->op)->default_block;
    if (!flat && usual.y > 1) add_block(blocks, usual.x, usual.y);
    if (!flat && fixed_side(kernel->op)) add_block(blocks, usual.y, usual.x);

    for (size_t i = 0; !flat && i < COUNT(square_sides); i++) add_block(blocks, square_sides[i], square_sides[i]);
}

// The output's rows; and its columns, or for a vector the length of its sums.
typedef struct {
    String rows, across;
    bool is_vector;
} Extents;

// The threads of an operation that is no product usually follow its first input.
static Extents extents_of(Op op, const Call *call) {
    const Sides first = operand_sides(op, OPERAND_FIRST), out = operand_sides(op, OPERAND_OUT);
    if (call->is_flat) return (Extents){{"n"}, {"1"}, true};
    if (!operation(op)->product) return (Extents){first.rows, first.columns, first.is_vector};
    const String depth = operation(op)->first_is_scalar ? (String){"1"} : operand_sides(op, OPERAND_SECOND).rows;
    return (Extents){out.rows, out.is_vector ? depth : out.columns, out.is_vector};
}

static bool is_planar(const UserKernel *kernel, const Call *call) {
    return output_is_matrix(kernel->op) && !call->is_flat;
}

static String over(const char *count, const char *step) {
    return stringf(strchr(step, '*') ? "(%s+%s-1)/(%s)" : "(%s+%s-1)/%s", count, step, step);
}

static String over_tile(String count, size_t side) { return stringf("(%s+%zu)/%zu", count.text, side - 1, side); }

static void add_grid(Call call, String x, String y, Calls *calls) {
    call.launch.grid[0] = x;
    call.launch.grid[1] = y;
    call.launch.grid[2] = (String){"1"};
    APPEND(calls, call);
}

// The sides of a block's share of the output are the larger constants. The smaller are steps along k, and the like.
static Tiles output_tiles(const UserKernel *kernel, Shape fixed) {
    const Tiles all = tiles_of(kernel, fixed);
    Tiles large = {0};
    size_t largest = 0;
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i] > largest && all.items[i] <= LARGEST_TILE) largest = all.items[i];
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i] <= largest && 4 * all.items[i] > largest) large.items[large.count++] = all.items[i];
    return large;
}

// A grid larger than the output needs could hide a wrong index, or crash a kernel that has no bounds check. So each is
// tried only where the code suggests it, and the `oversized` ones last.
static void add_plane_grids(const UserKernel *kernel, const Call *call, bool oversized, Calls *calls) {
    const Extents extents = extents_of(kernel->op, call);
    const bool matrix = is_planar(kernel, call);
    const String x = matrix ? extents.across : extents.rows, y = matrix ? extents.rows : extents.across;
    const Tiles tiles = output_tiles(kernel, call->fixed);
    const Block block = call_block(call);
    const bool smaller_than_tile = matrix && tiles.count > 0 && (block.x < tiles.items[0] || block.y < tiles.items[0]);
    if (oversized == smaller_than_tile) add_grid(*call, over(x.text, "block.x"), over(y.text, "block.y"), calls);
    if (oversized && kernel->traits.cooperates && !(matrix && kernel->traits.thread_y)) add_grid(*call, x, y, calls);
    if (oversized) return;
    if (!operation(kernel->op)->has_m) add_grid(*call, over(y.text, "block.x"), over(x.text, "block.y"), calls);
    for (size_t i = 0; i < tiles.count * tiles.count; i++)
        add_grid(*call, over_tile(x, tiles.items[i / tiles.count]), over_tile(y, tiles.items[i % tiles.count]), calls);
    for (size_t i = 0; !kernel->traits.tiled && i < kernel->constants.count; i++) {
        const size_t each = kernel->constants.items[i]; // elements for each thread, one way or both
        if (each > MOST_EACH) continue;
        const String across = over(x.text, stringf("%zu*block.x", each).text);
        const String down = over(y.text, stringf("%zu*block.y", each).text);
        add_grid(*call, across, down, calls);
        add_grid(*call, across, over(y.text, "block.y"), calls);
        add_grid(*call, over(x.text, "block.x"), down, calls);
    }
}

static void add_line_grids(const UserKernel *kernel, const Call *call, Calls *calls) {
    const Extents extents = extents_of(kernel->op, call);
    const Traits traits = kernel->traits;
    const String one = {"1"}, rows = extents.rows, all = stringf("%s*%s", rows.text, extents.across.text);
    const char *threads = traits.thread_y ? "block.x*block.y" : "block.x";
    const Tiles tiles = tiles_of(kernel, call->fixed);
    if (extents.is_vector || !traits.grid_size) add_grid(*call, over(rows.text, "block.x"), one, calls);
    if (traits.thread_y) add_grid(*call, over(rows.text, "block.y"), one, calls);
    if (traits.thread_y) add_grid(*call, over(rows.text, threads), one, calls);
    if (!extents.is_vector) add_grid(*call, over(all.text, threads), one, calls);
    for (size_t i = 0; i < tiles.count; i++) {
        const String down = over_tile(rows, tiles.items[i]), across = over_tile(extents.across, tiles.items[i]);
        add_grid(*call, extents.is_vector ? down : stringf("(%s)*(%s)", down.text, across.text), one, calls);
    }
    if (operation_is_reduction(kernel->op)) { // a thread often starts with two elements
        add_grid(*call, over(rows.text, "2*block.x"), one, calls);
        return;
    }
    if (traits.cooperates) add_grid(*call, over(stringf("%s*32", rows.text).text, threads), one, calls);
    if (traits.cooperates || is_planar(kernel, call)) add_grid(*call, rows, one, calls);
    if (traits.cooperates && !extents.is_vector) add_grid(*call, all, one, calls);
}

static void add_grids(const UserKernel *kernel, const Call *call, bool oversized, Calls *calls) {
    if (kernel->traits.block_y)
        add_plane_grids(kernel, call, oversized, calls);
    else if (!oversized && kernel->traits.block_index)
        add_line_grids(kernel, call, calls);
    else if (!oversized)
        add_grid(*call, (String){"1"}, (String){"1"}, calls);
}

// A thread for each column and a block for each row, as in <<<n, n>>>, is the likeliest launch of such a kernel.
static bool has_row_blocks(const UserKernel *kernel, Shape fixed) {
    const Traits traits = kernel->traits;
    return traits.block_index && !traits.block_y && !traits.thread_y && !traits.cooperates &&
           tiles_of(kernel, fixed).count == 0 && traits.tiled;
}

// Launches whose block is as large as a row of the output, or as all of it.
static void add_sized_blocks(const UserKernel *kernel, Call call, Calls *calls) {
    const Extents extents = extents_of(kernel->op, &call);
    const Traits traits = kernel->traits;
    const String one = {"1"};
    if (!traits.thread_index || (extents.is_vector && traits.block_index)) return;
    call_set_block(&call, (Block){1, 1});
    call.launch.block[0] = extents.is_vector ? extents.rows : extents.across;
    if (!traits.block_index && traits.thread_y) call.launch.block[1] = extents.rows;
    add_grid(call, traits.block_index ? extents.rows : one, one, calls);
    if (traits.block_index || traits.thread_y || extents.is_vector) return;
    call.launch.block[0] = stringf("%s*%s", extents.rows.text, extents.across.text);
    add_grid(call, one, one, calls);
}

void launches_guess(const UserKernel *kernel, const Call *call, Block block, Calls *calls) {
    Call guess = *call;
    guess.launch.shared = stringf("%d", kernel->traits.dynamic_shared ? GENEROUS_SHARED : 0);
    const char *shared = kernel->file->shared;
    if (shared) guess.launch.shared = stringf("%s", shared);
    Blocks blocks = {0};
    if (block.x)
        APPEND(&blocks, block);
    else
        list_blocks(kernel, call->fixed, &blocks);
    const bool rows_first = has_row_blocks(kernel, call->fixed);
    if (!block.x && rows_first) add_sized_blocks(kernel, guess, calls);
    for (int oversized = 0; oversized < 2; oversized++) {
        for (size_t i = 0; i < blocks.count; i++) {
            call_set_block(&guess, blocks.items[i]);
            add_grids(kernel, &guess, oversized, calls);
        }
    }
    if (!block.x && !rows_first) add_sized_blocks(kernel, guess, calls);
    free(blocks.items);
}

Call launches_first(const UserKernel *kernel, const Call *call) {
    Calls guesses = {0};
    if (kernel->function->is_global) launches_guess(kernel, call, (Block){0}, &guesses);
    const Call first = guesses.count ? guesses.items[0] : *call;
    free(guesses.items);
    return first;
}

bool launches_plain(const UserKernel *kernel, Call *call) {
    Calls guesses = {0};
    if (kernel->function->is_global) launches_guess(kernel, call, (Block){0}, &guesses);
    size_t plain = 0;
    while (plain < guesses.count && !expression_mentions(guesses.items[plain].launch.grid[0].text, "block")) plain++;
    const bool found = plain > 0 && plain < guesses.count;
    if (found) *call = guesses.items[plain];
    free(guesses.items);
    return found;
}

// The sides of our own launches have no other m or n in them.
static void rename_in(String *side, char for_m, char for_n) {
    for (char *letter = side->text; (letter = strpbrk(letter, "mn")); letter++)
        *letter = (char)(*letter == 'm' ? for_m : for_n);
}

static Call rename_sizes(Call call, char for_m, char for_n) {
    for (int axis = 0; axis < AXES; axis++) {
        rename_in(&call.launch.grid[axis], for_m, for_n);
        rename_in(&call.launch.block[axis], for_m, for_n);
    }
    return call;
}

Call launches_mirror(Call call) { return rename_sizes(call, 'n', 'm'); }

Call launches_square(Call call) { return rename_sizes(call, 'n', 'n'); }

bool launches_suit(const UserKernel *kernel, Block own, Block block) {
    const unsigned side = fixed_side(kernel->op);
    if (!kernel->traits.thread_index) return block_equal(block, own);
    if (!kernel->traits.thread_y) return block.y == 1;
    if (side && (own.y == side || own.x == side)) return own.y == side ? block.y == side : block.x == side;
    // A tile whose side follows the block's is square.
    const bool square_tile = kernel->traits.dynamic_shared || defines_mention(&kernel->program->defines, "block");
    return !square_tile || own.x != own.y || block.x == block.y;
}

void launches_neighbours(const UserKernel *kernel, Block block, Blocks *blocks) {
    const size_t x = block.x, y = block.y, lower = y > 1 ? y / 2 : 1, higher = y > 1 ? 2 * y : 1;
    Blocks near = {0};
    add_block(&near, x / 2, lower);
    add_block(&near, x / 2, y);
    add_block(&near, x, lower);
    // A block larger than its tile would only crash.
    if (!kernel->traits.tiled) add_block(&near, 2 * x, higher);
    if (!kernel->traits.tiled) add_block(&near, 2 * x, y);
    for (size_t i = 0; i < near.count; i++)
        if (!block_equal(near.items[i], block) && launches_suit(kernel, block, near.items[i]))
            APPEND(blocks, near.items[i]);
    free(near.items);
}

String launches_two_tiles(const UserKernel *kernel) {
    return stringf("2*(block.x+1)*block.y*%zu", type_size(kernel->type));
}

void launches_pin(const UserKernel *kernel, Call *call) {
    const KernelFile *file = kernel->file;
    if (file->shared) call->launch.shared = stringf("%s", file->shared);
    if (!file->grid) return;
    Strings sides = split_list(file->grid);
    for (size_t axis = 0; axis < AXES; axis++)
        call->launch.grid[axis] = axis < sides.count ? sides.items[axis] : (String){"1"};
    free(sides.items);
}

// Leaves the unit as it is where a common multiple would be too large to try.
static size_t widen(size_t unit, size_t side, size_t limit) {
    size_t multiple = unit;
    while (side && multiple % side != 0 && multiple <= limit) multiple += unit;
    return multiple <= limit ? multiple : unit;
}

// A grid of one dimension may cover the output's area, and the side of a square block then serves as its unit.
static Block covered_block(const UserKernel *kernel, const Call *call) {
    const Block block = call_block(call);
    GemmlabShape small, large;
    // A reduction's block may take several elements for each thread.
    if (operation_is_reduction(kernel->op) && call_shape(call, kernel_problem(kernel, (Shape){0, 1 << 20}), &large) &&
        large.grid[0] >= 512)
        return (Block){block.x, (1 << 20) / large.grid[0]};
    if (!is_planar(kernel, call) || block.y != 1 ||
        !call_shape(call, kernel_problem(kernel, shape_for(kernel->op, 1024, 1024, 1024)), &small) ||
        !call_shape(call, kernel_problem(kernel, shape_for(kernel->op, 2048, 2048, 2048)), &large) ||
        large.grid[0] <= 3 * small.grid[0])
        return block;
    unsigned side = 1;
    while (side * side % block.x != 0) side++;
    return (Block){side, side};
}

size_t launches_unit(const UserKernel *kernel, const Call *call) {
    const size_t limit = operation_is_reduction(kernel->op) ? 2048
                         : !is_planar(kernel, call)         ? 1024
                         : kernel->on_gpu                   ? 256
                                                            : 128;
    // A flat block that is folded into a tile is no side of that tile.
    const bool is_folded = is_planar(kernel, call) && kernel->traits.tiled && kernel->traits.block_y &&
                           !kernel->traits.thread_y && kernel->constants.count > 0 &&
                           !expression_mentions(call->launch.grid[0].text, "block");
    const Block block = kernel_follows_block(kernel, call) && !is_folded ? covered_block(kernel, call) : (Block){0};
    size_t unit = widen(widen(1, block.x, limit), block.y, limit);
    for (size_t i = 0; i < kernel->constants.count; i++) {
        const size_t side = kernel->constants.items[i];
        if (side == call->fixed.filter || side == call->fixed.filter / 2) continue;
        if (i < kernel->named_constants || side % 2 == 0) unit = widen(unit, side, limit);
    }
    return widen(widen(unit, 16, limit), 32, limit);
}

bool launches_are_unusual(const UserKernel *kernel, const Call *call) {
    return kernel->traits.third_axis || (kernel->named_constants > 1 && tiles_of(kernel, call->fixed).count > 1);
}

size_t launches_oversized_tile(const UserKernel *kernel, const Call *call) {
    const Tiles tiles = tiles_of(kernel, call->fixed);
    const bool is_tiled =
        is_planar(kernel, call) && kernel->traits.static_shared && kernel->traits.thread_y && kernel->traits.block_y;
    return is_tiled && tiles.count == 1 && tiles.items[0] * tiles.items[0] > MOST_THREADS ? tiles.items[0] : 0;
}

void launches_cover_with_tile(Call *call, size_t tile) {
    call_set_block(call, (Block){(unsigned)tile, (unsigned)tile});
    call->launch.grid[0] = over("n", "block.x");
    call->launch.grid[1] = over("m", "block.y");
}

bool launches_block_follows_size(const Launch *launch) {
    return expression_mentions(launch->block[0].text, "m n k") || expression_mentions(launch->block[1].text, "m n k");
}
