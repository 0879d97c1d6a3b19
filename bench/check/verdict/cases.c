#include "bench/check/verdict/cases.h"

#include "core/counts.h"

static const double MOST_OWN_FLOPS = 0x1p35;

typedef struct {
    const EntryPoint *entry;
    Cases *cases;
    size_t unit;
} Lister;

static void add_case(Lister *lister, Case one) {
    const Shape shape = one.shape;
    one.multiple = shape_is_multiple(shape, lister->unit);
    FOR_EACH (other, lister->cases)
        if (shape_equal(other->shape, shape) && block_equal(other->block, one.block)) return;
    APPEND(lister->cases, one);
}

// Leaves out a size that the function cannot be told of, or that we know no launch for.
static void add_size(Lister *lister, Block block, size_t m, size_t n, size_t k) {
    const UserKernel *kernel = &lister->entry->kernel;
    const InferredCall *inferred = &lister->entry->inferred;
    const Shape shape =
        call_fit(&inferred->call, &kernel->program->defines, kernel->op, shape_for(kernel->op, m, n, k));
    const bool launchable = inferred->own.scope == OWN_NONE || inferred->guess_passes || block.x ||
                            kernel->file->grid || inferred_uses_own(kernel, inferred, shape, block);
    if (launchable && (shape_is_square(shape) || inferred->sizes_known || inferred->call.fixed.n) &&
        kernel_takes(kernel, &inferred->call, shape, &(Error){0}))
        add_case(lister, (Case){shape, block});
}

static void add_usual_sizes(Lister *lister, Block block) {
    static const size_t sides[] = {1, 2, 3, 4, 6, 7, 8, 12, 16, 17, 24, 32, 33, 48, 67, 100, 131};
    static const size_t oblongs[][3] = {{2, 3, 4},  {4, 2, 3},    {3, 4, 2},    {1, 19, 7},
                                        {19, 1, 7}, {37, 71, 53}, {71, 19, 131}};
    const UserKernel *kernel = &lister->entry->kernel;
    const Operation *entry = operation(kernel->op);
    const size_t unit = lister->unit, about = entry->has_k   ? (kernel->on_gpu ? 1024 : 256)
                                              : entry->has_m ? 2048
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
    add_size(lister, block, unit, 3 * unit, 2 * unit);
    add_size(lister, block, 3 * unit, 2 * unit, unit);
    add_size(lister, block, 2 * unit, unit, 3 * unit);
    add_size(lister, block, large / 2 + 9, large / 2 + 9, large / 2 + 9);
    add_size(lister, block, large, unit, large + unit);
}

static void add_own_size(Lister *lister, Block block) {
    const UserKernel *kernel = &lister->entry->kernel;
    const InferredCall *inferred = &lister->entry->inferred;
    const Shape size = inferred->call.fixed.n ? inferred->call.fixed : inferred->own.size;
    const bool only = inferred->call.fixed.n || inferred->own.scope == OWN_ONE_SIZE;
    if (size.n && (only || problem_flops(kernel_problem(kernel, size)) <= MOST_OWN_FLOPS))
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

static int compare_work(const void *left, const void *right, void *kernel) {
    const Case *a = left, *b = right;
    const Op op = ((const UserKernel *)kernel)->op;
    const double keys[][2] = {
        {a->neighbour, b->neighbour},
        {problem_flops((Problem){op, TYPE_F32, a->shape}), problem_flops((Problem){op, TYPE_F32, b->shape})},
        {(double)a->shape.m, (double)b->shape.m},
        {a->block.x, b->block.x},
        {a->block.y, b->block.y}};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (keys[i][0] != keys[i][1]) return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

bool cases_list(const EntryPoint *entry, const Filters *pinned, Cases *cases, Error *error) {
    const UserKernel *kernel = &entry->kernel;
    const size_t blocks = kernel->function->is_global ? pinned->blocks.count : 0;
    for (size_t b = 0; b == 0 || b < blocks; b++) {
        const Block block = blocks ? pinned->blocks.items[b] : (Block){0};
        const Call call = inferred_call(kernel, &entry->inferred, shape_for(kernel->op, 1, 1, 1), block);
        Lister lister = {entry, cases, launches_unit(kernel, &call)};
        for (size_t i = 0; i < pinned->sizes.count; i++) {
            Shape shape;
            if (!operation_shape(kernel->op, pinned->sizes.items[i], &shape, error) ||
                !kernel_takes(kernel, &call, shape, error))
                return false;
            add_case(&lister, (Case){shape, block, .decisive = true});
        }
        if (!pinned->sizes.count) add_own_size(&lister, block);
        if (!pinned->sizes.count) add_usual_sizes(&lister, block);
        if (!blocks) add_neighbours(&lister);
    }
    if (cases->count == 0)
        return fail(error, EXIT_USAGE, "no size was found that `%s` can take: give --size", kernel_name(kernel).text);
    qsort_r(cases->items, cases->count, sizeof(Case), compare_work, (void *)kernel);
    return true;
}

Call case_call(const EntryPoint *entry, const Case *one) {
    return inferred_call(&entry->kernel, &entry->inferred, one->shape, one->block);
}

static Set faults_of(const RunResult *run, Op op) {
    static const Fault endings[] = {
        [RUN_BAD_ADDRESS] = FAULT_OUT_OF_BOUNDS, [RUN_CRASHED] = FAULT_CRASH, [RUN_TIMED_OUT] = FAULT_TIMEOUT};
    const Observation *seen = &run->seen;
    if (run->ending != RUN_RETURNED) return SET(endings[run->ending]);
    if (*seen->result.refusal) return SET(FAULT_LAUNCH_REFUSED);
    // All three matrices column-major is the same as the factors changing places.
    const bool swapped = seen->pattern.transposes == TRANSPOSE_ALL && operation(op)->has_k;
    const bool found[FAULT_COUNT] = {
        [FAULT_OUT_OF_BOUNDS] =
            seen->guards_hit || seen->reads_outside || report_find(&seen->simulated, FINDING_OUT_OF_BOUNDS),
        [FAULT_MODIFIED_INPUT] = seen->inputs_modified,
        [FAULT_UNWRITTEN] = seen->error_map.unwritten > 0,
        [FAULT_RACE] = seen->varies || report_find(&seen->simulated, FINDING_RACE) ||
                       report_find(&seen->simulated, FINDING_BARRIER),
        [FAULT_TRANSPOSED] = seen->pattern.transposes && !swapped,
        [FAULT_SWAPPED] = swapped,
        [FAULT_LOW_PRECISION] = seen->imprecise,
        [FAULT_MISMATCH] = !seen->right || (seen->fails_on_reals && !seen->imprecise),
    };
    Set faults = 0;
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) faults |= found[fault] ? SET(fault) : 0;
    return faults;
}

bool case_try(EntryPoint *entry, Case *one, Error *error) {
    const Call call = case_call(entry, one);
    if (!kernel_examine(&entry->kernel, &call, one->shape, LEVEL_THOROUGH, &one->run, error)) return false;
    if (one->run.ending == RUN_TOO_LARGE && one->decisive &&
        !kernel_examine_in_full(&entry->kernel, &call, one->shape, &one->run, error))
        return false;
    if (one->run.ending == RUN_TOO_LARGE)
        return !one->decisive ||
               fail(error, EXIT_USAGE, "size %s is too large to simulate: give a smaller --size, or run it on a GPU",
                    shape_text(one->shape).text);
    one->tried = true;
    one->faults = faults_of(&one->run, entry->kernel.op);
    return true;
}

bool case_needs_zeros(const Case *one) {
    const Observation *seen = &one->run.seen;
    return one->faults == SET(FAULT_MISMATCH) && seen->right_when_zeroed && !seen->fails_on_reals && seen->reads_output;
}
