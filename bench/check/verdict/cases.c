#include "bench/check/verdict/cases.h"

#include <sys/resource.h>

#include "core/counts.h"

static const double MOST_OWN_FLOPS = 0x1p35, LEAST_STACK_GROWTH = 0x1p19;

// An odd size, past the 256 or 512 that a function for the CPU is often blocked by.
enum { PAST_CACHE_BLOCKS = 521 };

typedef struct {
    const EntryPoint *entry;
    Cases *cases;
    size_t unit;
} Lister;

static void add_case(Lister *lister, Case one) {
    const Shape shape = one.shape;
    one.multiple = shape_is_multiple(shape, lister->unit);
    FOR_EACH (other, lister->cases)
        if (shape_equal(other->shape, shape) && block_equal(other->block, one.block) && other->strides == one.strides)
            return;
    APPEND(lister->cases, one);
}

bool cases_can_launch(const EntryPoint *entry, Shape shape, Block block) {
    const UserKernel *kernel = &entry->kernel;
    const InferredCall *inferred = &entry->inferred;
    const bool has_launch = inferred->own.scope == OWN_NONE || inferred->guess_passes || block.x ||
                            kernel->file->grid || inferred_uses_own(kernel, inferred, shape, block);
    return has_launch && (shape_is_square(shape) || inferred->sizes_known || inferred->call.fixed.n) &&
           kernel_takes(kernel, &inferred->call, shape, &(Error){0});
}

// Adds the nearest shape that the call can take, if it can be launched.
static void add_shape(Lister *lister, Block block, Shape wanted) {
    const Shape shape = kernel_fit(&lister->entry->kernel, &lister->entry->inferred.call, wanted);
    if (cases_can_launch(lister->entry, shape, block)) add_case(lister, (Case){shape, block});
}

static void add_size(Lister *lister, Block block, size_t m, size_t n, size_t k) {
    add_shape(lister, block, shape_for(lister->entry->kernel.op, m, n, k));
}

static void add_usual_sizes(Lister *lister, Block block) {
    static const size_t sides[] = {1, 2, 3, 4, 6, 7, 8, 12, 16, 17, 24, 32, 33, 48, 67, 100, 131};
    static const size_t oblongs[][3] = {{2, 3, 4},  {4, 2, 3},    {3, 4, 2},    {1, 19, 7},
                                        {19, 1, 7}, {37, 71, 53}, {71, 19, 131}};
    const UserKernel *kernel = &lister->entry->kernel;
    const Operation *entry = operation(kernel->op);
    const size_t unit = lister->unit, about = entry->has_k          ? (kernel->on_gpu ? 1024 : 256)
                                              : entry->usual_filter ? 512
                                              : entry->has_m && !lister->entry->inferred.call.is_flat ? 2048
                                                                                                      : 1 << 20;
    const size_t large = divide_up(about, unit) * unit;
    // Each size costs a compilation where a macro is tied to it.
    const bool few = defines_mention(&kernel->program->defines, "m n k");
    add_size(lister, block, 2 * unit, 2 * unit, 2 * unit);
    add_size(lister, block, 37, 71, 53);
    add_size(lister, block, large, large, large);
    if (few) return;
    for (size_t i = 0; i < COUNT(sides); i++) add_size(lister, block, sides[i], sides[i], sides[i]);
    for (size_t i = 0; i < COUNT(oblongs); i++) add_size(lister, block, oblongs[i][0], oblongs[i][1], oblongs[i][2]);
    add_size(lister, block, unit, unit, unit);
    add_size(lister, block, 3 * unit, 3 * unit, 3 * unit);
    if (unit <= 32) add_size(lister, block, 4 * unit, 4 * unit, 4 * unit);
    if (large >= 1 << 20) add_size(lister, block, 0, 2 * unit - 11, 0); // a vector, of more than one block
    add_size(lister, block, unit, 2 * unit, 4 * unit);
    add_size(lister, block, unit, 3 * unit, 2 * unit);
    add_size(lister, block, 3 * unit, 2 * unit, unit);
    add_size(lister, block, 2 * unit, unit, 3 * unit);
    add_size(lister, block, large / 2 + 9, large / 2 + 9, large / 2 + 9);
    add_size(lister, block, large, unit, large + unit);
    if (!kernel->on_gpu && entry->has_k)
        add_size(lister, block, PAST_CACHE_BLOCKS, PAST_CACHE_BLOCKS, PAST_CACHE_BLOCKS);
    const Call call = inferred_call(kernel, &lister->entry->inferred, shape_for(kernel->op, 1, 1, 1), block);
    if (kernel->function->is_global && launches_block_follows_size(&call.launch))
        add_size(lister, block, 2 * large, 2 * large, 2 * large);
}

// Tiles have room for some widest filter, so a function that has them is given none wider than usual.
static void add_filters(Lister *lister, Block block) {
    const UserKernel *kernel = &lister->entry->kernel;
    const size_t usual = operation(kernel->op)->usual_filter, side = 2 * lister->unit;
    for (size_t width = 3; usual && width <= (kernel->traits.cooperates ? usual : usual + 2); width += 2)
        add_shape(lister, block, (Shape){side, side, 0, width});
}

static void add_own_size(Lister *lister, Block block) {
    const UserKernel *kernel = &lister->entry->kernel;
    const InferredCall *inferred = &lister->entry->inferred;
    const Shape size = inferred->call.fixed.n ? inferred->call.fixed : inferred->own.size;
    const bool only = inferred->call.fixed.n || inferred->own.scope == OWN_ONE_SIZE;
    if (size.n && (only || problem_work(kernel_problem(kernel, size)) <= MOST_OWN_FLOPS))
        add_case(lister, (Case){size, block, .decisive = only});
}

// Where we chose the block, others near it are tried too, so that the verdict does not rest on our choice.
static void add_neighbours(Lister *lister) {
    const UserKernel *kernel = &lister->entry->kernel;
    const InferredCall *inferred = &lister->entry->inferred;
    if (!kernel->function->is_global || inferred->own.scope != OWN_NONE || kernel->file->grid ||
        !inferred->guess_passes)
        return;
    Blocks blocks = {0};
    launches_neighbours(kernel, call_block(&inferred->call), &blocks);
    for (size_t i = 0; i < blocks.count; i++)
        add_case(lister,
                 (Case){search_shape(kernel, &inferred->call, TRIAL_SQUARE), blocks.items[i], .neighbour = true});
    free(blocks.items);
}

static void add_small_grid(Lister *lister, Block block) {
    const UserKernel *kernel = &lister->entry->kernel;
    const InferredCall *inferred = &lister->entry->inferred;
    const size_t side = operation(kernel->op)->has_k ? 3 * lister->unit : 5 * lister->unit;
    const Shape shape = kernel_fit(kernel, &inferred->call, shape_for(kernel->op, side, side, side));
    // A sum over part of the input is wrong, and not merely unfinished, so it cannot show whether a kernel strides.
    if (kernel->function->is_global && kernel->traits.grid_size && !operation_is_reduction(kernel->op) &&
        !kernel->file->grid && kernel_takes(kernel, &inferred->call, shape, &(Error){0}))
        add_case(lister, (Case){shape, block, .strides = true});
}

static int compare_work(const void *left, const void *right, void *kernel) {
    const Case *a = left, *b = right;
    const Op op = ((const UserKernel *)kernel)->op;
    const double keys[][2] = {
        {a->neighbour || a->strides, b->neighbour || b->strides},
        {problem_work((Problem){op, TYPE_F32, a->shape}), problem_work((Problem){op, TYPE_F32, b->shape})},
        {(double)a->shape.m, (double)b->shape.m},
        {a->block.x, b->block.x},
        {a->block.y, b->block.y}};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

bool cases_list(const EntryPoint *entry, const Filters *pinned, Cases *cases, Error *error) {
    const UserKernel *kernel = &entry->kernel;
    const size_t blocks = kernel_follows_block(kernel, &entry->inferred.call) ? pinned->blocks.count : 0;
    for (size_t b = 0; b == 0 || b < blocks; b++) {
        const Block block = blocks ? pinned->blocks.items[b] : (Block){0};
        const Call call = inferred_call(kernel, &entry->inferred, shape_for(kernel->op, 1, 1, 1), block);
        Lister lister = {entry, cases, launches_unit(kernel, &call)};
        for (size_t i = 0; i < pinned->sizes.count; i++) {
            Shape shape;
            if (!kernel_shape(kernel, &call, pinned->sizes.items[i], &shape, error) ||
                !kernel_takes(kernel, &call, shape, error))
                return false;
            add_case(&lister, (Case){shape, block, .decisive = true});
        }
        if (!pinned->sizes.count) {
            add_own_size(&lister, block);
            add_usual_sizes(&lister, block);
            add_filters(&lister, block);
            add_small_grid(&lister, block);
        }
        if (!blocks) add_neighbours(&lister);
    }
    if (cases->count == 0)
        return fail(error, EXIT_USAGE, "no size was found that `%s` can take: give --size", kernel_name(kernel).text);
    qsort_r(cases->items, cases->count, sizeof(Case), compare_work, (void *)kernel);
    return true;
}

Call case_call(const EntryPoint *entry, const Case *one) {
    Call call = inferred_call(&entry->kernel, &entry->inferred, one->shape, one->block);
    GemmlabShape covering;
    if (one->strides && call_shape(&call, kernel_problem(&entry->kernel, one->shape), &covering))
        for (int axis = 0; axis < 2; axis++) call.launch.grid[axis] = stringf("%d", covering.grid[axis] > 2 ? 2 : 1);
    return call;
}

bool cases_find_stack_limit(const EntryPoint *entry, const Cases *cases, Case *one) {
    const UserKernel *kernel = &entry->kernel;
    const Case *first = cases->items, *last = first;
    struct rlimit limit;
    FOR_EACH (other, cases)
        if (other->tried && other->run.seen.stack_bytes > last->run.seen.stack_bytes) last = other;
    const double used = (double)last->run.seen.stack_bytes - (double)first->run.seen.stack_bytes;
    if (kernel->on_gpu || !first->run.seen.stack_bytes || used < LEAST_STACK_GROWTH ||
        getrlimit(RLIMIT_STACK, &limit) != 0)
        return false;
    const double growth = 1.25 * (double)limit.rlim_cur / used,
                 side = (double)last->shape.n * (last->shape.m ? sqrt(growth) : growth);
    const size_t n = divide_up((size_t)fmin(side, 1 << 28), 256) * 256;
    *one = (Case){kernel_square(kernel, &entry->inferred.call, n), .multiple = true, .fills_stack = true};
    return problem_work(kernel_problem(kernel, one->shape)) <= MOST_OWN_FLOPS &&
           kernel_takes(kernel, &entry->inferred.call, one->shape, &(Error){0});
}
