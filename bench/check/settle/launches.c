#include "bench/check/settle/launches.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024, TILES_TRIED = 4, GENEROUS_SHARED = 40 << 10 };

typedef struct {
    size_t items[TILES_TRIED], count;
} Tiles;

// The constants that might be a tile's side. A literal is taken only if no name has one.
static Tiles tiles_of(const Subject *subject) {
    Tiles tiles = {0};
    for (size_t i = 0; subject->traits.tiled && i < subject->constants.count && tiles.count < TILES_TRIED; i++) {
        const size_t side = subject->constants.items[i];
        if (i == subject->named_constants && tiles.count > 0) break;
        if (side <= MOST_THREADS && (i < subject->named_constants || side > 2)) tiles.items[tiles.count++] = side;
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
    const size_t columns = problem_product((Problem){op, TYPE_F32, shape_for(op, 64, 64, 64)}).columns;
    return columns > 1 && columns < 64 ? (unsigned)columns : 0;
}

static void list_blocks(const Subject *subject, Blocks *blocks) {
    const Tiles tiles = tiles_of(subject);
    const bool flat = !subject->traits.thread_y;
    if (!subject->traits.thread_index) {
        add_block(blocks, 1, 1);
        return;
    }
    for (size_t i = 0; i < tiles.count; i++) add_block(blocks, tiles.items[i], flat ? 1 : tiles.items[i]);
    for (size_t i = 0; i < tiles.count * tiles.count; i++) {
        const size_t x = tiles.items[i / tiles.count], y = tiles.items[i % tiles.count];
        if (!flat || x * y >= 32) add_block(blocks, flat ? x * y : x, flat ? 1 : y);
    }
    static const unsigned flat_sides[] = {256, 32, 64, 128, 512, 1024}, square_sides[] = {16, 32, 8, 4};
    const Block usual = operation(subject->op)->default_block;
    if (!flat && usual.y > 1) add_block(blocks, usual.x, usual.y);
    if (!flat && fixed_side(subject->op)) add_block(blocks, usual.y, usual.x);
    for (size_t i = 0; flat && i < COUNT(flat_sides); i++) add_block(blocks, flat_sides[i], 1);
    for (size_t i = 0; !flat && i < COUNT(square_sides); i++) add_block(blocks, square_sides[i], square_sides[i]);
}

// The output's rows; and its columns, or for a vector the length of its sums.
typedef struct {
    Formula rows, across;
    bool is_vector;
} Extents;

static Extents extents_of(Op op) {
    enum { M = 101, N, K };
    const Product product = problem_product((Problem){op, TYPE_F32, shape_for(op, M, N, K)});
    const size_t across = product.columns > 1 ? product.columns : product.depth;
    return (Extents){formula_of("%c", "mnk"[product.rows - M]),
                     across >= M ? formula_of("%c", "mnk"[across - M]) : formula_of("%zu", across),
                     product.columns == 1};
}

static Formula over(const char *count, const char *step) {
    return formula_of(strchr(step, '*') ? "(%s+%s-1)/(%s)" : "(%s+%s-1)/%s", count, step, step);
}

static Formula over_tile(Formula count, size_t side) { return formula_of("(%s+%zu)/%zu", count.text, side - 1, side); }

static void add_grid(Call call, Formula x, Formula y, Calls *calls) {
    call.launch.grid[0] = x;
    call.launch.grid[1] = y;
    call.launch.grid[2] = (Formula){"1"};
    APPEND(calls, call);
}

// A grid larger than the output needs could hide a wrong index, so each is tried only where the code suggests it.
static void add_plane_grids(const Subject *subject, const Call *call, Calls *calls) {
    const Extents extents = extents_of(subject->op);
    const Formula x = operation(subject->op)->has_k ? extents.across : extents.rows;
    const Formula y = operation(subject->op)->has_k ? extents.rows : extents.across;
    const Tiles tiles = tiles_of(subject);
    add_grid(*call, over(x.text, "block.x"), over(y.text, "block.y"), calls);
    if (!operation(subject->op)->has_m) add_grid(*call, over(y.text, "block.x"), over(x.text, "block.y"), calls);
    for (size_t i = 0; i < tiles.count * tiles.count; i++)
        add_grid(*call, over_tile(x, tiles.items[i / tiles.count]), over_tile(y, tiles.items[i % tiles.count]), calls);
    if (subject->traits.cooperates) add_grid(*call, x, y, calls);
}

static void add_line_grids(const Subject *subject, const Call *call, Calls *calls) {
    const Extents extents = extents_of(subject->op);
    const Traits traits = subject->traits;
    const Formula one = {"1"}, rows = extents.rows, all = formula_of("%s*%s", rows.text, extents.across.text);
    const char *threads = traits.thread_y ? "block.x*block.y" : "block.x";
    const Tiles tiles = tiles_of(subject);
    if (extents.is_vector || !traits.grid_size) add_grid(*call, over(rows.text, "block.x"), one, calls);
    if (traits.thread_y) add_grid(*call, over(rows.text, "block.y"), one, calls);
    if (traits.thread_y) add_grid(*call, over(rows.text, threads), one, calls);
    if (!extents.is_vector) add_grid(*call, over(all.text, threads), one, calls);
    for (size_t i = 0; i < tiles.count; i++) {
        const Formula down = over_tile(rows, tiles.items[i]), across = over_tile(extents.across, tiles.items[i]);
        add_grid(*call, extents.is_vector ? down : formula_of("(%s)*(%s)", down.text, across.text), one, calls);
    }
    if (traits.cooperates) add_grid(*call, over(formula_of("%s*32", rows.text).text, threads), one, calls);
    if (traits.cooperates || operation(subject->op)->has_k) add_grid(*call, rows, one, calls);
    if (traits.cooperates && !extents.is_vector) add_grid(*call, all, one, calls);
}

static void add_grids(const Subject *subject, const Call *call, Calls *calls) {
    if (!subject->traits.block_index)
        add_grid(*call, (Formula){"1"}, (Formula){"1"}, calls);
    else
        (subject->traits.block_y ? add_plane_grids : add_line_grids)(subject, call, calls);
}

void launches_guess(const Subject *subject, const Call *call, Block block, Calls *calls) {
    Call guess = *call;
    guess.launch.shared = formula_of("%d", subject->traits.dynamic_shared ? GENEROUS_SHARED : 0);
    const char *shared = subject->program->file->shared;
    if (shared) guess.launch.shared = formula_of("%s", shared);
    Blocks blocks = {0};
    if (block.x)
        APPEND(&blocks, block);
    else
        list_blocks(subject, &blocks);
    for (size_t i = 0; i < blocks.count; i++) {
        call_set_block(&guess, blocks.items[i]);
        add_grids(subject, &guess, calls);
    }
    free(blocks.items);
}

// Our own grids have no other m or n in them.
static Call rename_sizes(Call call, char for_m, char for_n) {
    for (int axis = 0; axis < AXES; axis++)
        for (char *letter = call.launch.grid[axis].text; (letter = strpbrk(letter, "mn")); letter++)
            *letter = (char)(*letter == 'm' ? for_m : for_n);
    return call;
}

Call launches_mirror(Call call) { return rename_sizes(call, 'n', 'm'); }

Call launches_square(Call call) { return rename_sizes(call, 'n', 'n'); }

bool launches_suit(const Subject *subject, Block own, Block block) {
    const unsigned side = fixed_side(subject->op);
    if (!subject->traits.thread_index) return block_equal(block, own);
    if (!subject->traits.thread_y) return block.y == 1;
    if (side && (own.y == side || own.x == side)) return own.y == side ? block.y == side : block.x == side;
    // A tile whose side follows the block's is square.
    const bool square_tile =
        subject->traits.dynamic_shared || call_mentions(&(Call){0}, &subject->program->defines, "block");
    return !square_tile || own.x != own.y || block.x == block.y;
}

void launches_neighbours(const Subject *subject, Block block, Blocks *blocks) {
    const size_t x = block.x, y = block.y, lower = y > 1 ? y / 2 : 1, higher = y > 1 ? 2 * y : 1;
    Blocks near = {0};
    add_block(&near, x / 2, lower);
    add_block(&near, x / 2, y);
    add_block(&near, x, lower);
    // A block larger than its tile would only crash.
    if (!subject->traits.tiled) add_block(&near, 2 * x, higher);
    if (!subject->traits.tiled) add_block(&near, 2 * x, y);
    for (size_t i = 0; i < near.count; i++)
        if (!block_equal(near.items[i], block) && launches_suit(subject, block, near.items[i]))
            APPEND(blocks, near.items[i]);
    free(near.items);
}

Formula launches_two_tiles(const Subject *subject) {
    return formula_of("2*(block.x+1)*block.y*%zu", type_size(subject->type));
}

static bool follows_size(const Launch *launch) {
    bool follows = false;
    for (int axis = 0; axis < AXES; axis++)
        follows = follows || formula_mentions(launch->grid[axis].text, "m n k") ||
                  formula_mentions(launch->block[axis].text, "m n k");
    return follows;
}

// The sizes that the launch passes, if they are constants.
static Shape size_at_site(const Subject *subject, const Call *call, const char *const *sizes) {
    size_t sides[3] = {0};
    for (size_t i = 0; i < subject->parameters; i++) {
        double value = 0;
        if (!sizes[i]) continue;
        if (!site_argument(&subject->site, i, &value) || value < 1 || value > 1 << 28) return (Shape){0};
        sides[strcspn("mnk", sizes[i])] = (size_t)value;
    }
    const Shape size = call_fit(call, &subject->program->defines, subject->op, (Shape){sides[0], sides[1], sides[2]});
    return size.n && problem_bytes((Problem){subject->op, subject->type, size}) < 0x1p32 ? size : (Shape){0};
}

OwnLaunch launches_own(const Subject *subject, const Call *call) {
    const char *sizes[GEMMLAB_SLOTS] = {0};
    for (size_t i = 0; i < subject->parameters; i++)
        if (strlen(call->roles[i].text) == 1 && strchr("mnk", *call->roles[i].text) &&
            subject->signature.slots[i].kind == GEMMLAB_WHOLE)
            sizes[i] = call->roles[i].text;
    OwnLaunch own = {0};
    bool merged = false;
    Call launched = *call;
    if (!site_launch(&subject->site, sizes, subject->parameters, &launched.launch, &merged) ||
        !call_shape(&launched, (Problem){subject->op, subject->type, shape_for(subject->op, 4096, 4096, 4096)},
                    &(GemmlabShape){0}))
        return own;
    own.launch = launched.launch;
    own.size = size_at_site(subject, call, sizes);
    own.scope = own.size.n && !follows_size(&own.launch) ? OWN_ONE_SIZE : merged ? OWN_SQUARES : OWN_ANY_SIZE;
    return own;
}

void launches_pin(const Subject *subject, Call *call) {
    const KernelFile *file = subject->program->file;
    if (file->shared) call->launch.shared = formula_of("%s", file->shared);
    if (!file->grid) return;
    Formulas sides = formulas_split(file->grid);
    for (size_t axis = 0; axis < AXES; axis++)
        call->launch.grid[axis] = axis < sides.count ? sides.items[axis] : (Formula){"1"};
    free(sides.items);
}

// Leaves the unit as it is where a common multiple would be too large to try.
static size_t widen(size_t unit, size_t side, size_t limit) {
    size_t multiple = unit;
    while (side && multiple % side != 0 && multiple <= limit) multiple += unit;
    return multiple <= limit ? multiple : unit;
}

size_t launches_unit(const Subject *subject, const Call *call) {
    const size_t limit = !operation(subject->op)->has_k ? 1024 : subject->on_gpu ? 256 : 128;
    const Block block = subject->function->is_kernel ? call_block(call) : (Block){0};
    size_t unit = widen(widen(1, block.x, limit), block.y, limit);
    for (size_t i = 0; i < subject->constants.count; i++) {
        const size_t side = subject->constants.items[i];
        if (i < subject->named_constants || side % 2 == 0) unit = widen(unit, side, limit);
    }
    return widen(widen(unit, 16, limit), 32, limit);
}
