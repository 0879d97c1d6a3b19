// Each stage uses sizes at which the later stages' unknowns do not matter. The output and the launch are found at
// square sizes, where m, n and k are equal. Sizes whose sides differ then show which parameter is which.
#include "bench/user/infer/stages.h"

#include "bench/user/infer/forms.h"
#include "bench/user/infer/grid_size.h"
#include "bench/user/infer/integers.h"
#include "bench/user/infer/seen_launch.h"
#include "bench/user/infer/sizes.h"
#include "bench/user/storage.h"

enum { LONGEST_SIDE = 8192, SIDES_COMBINED = 4, MOST_SIDES = 7 };

static Block pinned_block(const Inference *work) {
    return work->pinned->blocks.count ? work->pinned->blocks.items[0] : (Block){0};
}

// The call with the launch that its file or --grid gives. Returns false if there is none.
static bool with_given_launch(const Inference *work, Call *call, TrialSize *trial) {
    const UserKernel *kernel = work->kernel;
    const OwnLaunch own = kernel->function->is_global ? own_launch(kernel, call) : (OwnLaunch){0};
    *trial = TRIAL_SQUARE;
    if (own.scope == OWN_NONE && !kernel->file->grid) return false;
    if (own.scope != OWN_NONE) call->launch = own.launch;
    if (pinned_block(work).x && kernel->file->grid) call_set_block(call, pinned_block(work));
    launches_pin(kernel, call);
    if (own.scope == OWN_ONE_SIZE && !kernel->file->grid) *trial = TRIAL_OWN;
    return true;
}

static int compare_larger_first(const void *left, const void *right) {
    const Shape a = ((const Call *)left)->fixed, b = ((const Call *)right)->fixed;
    const double more = fmax((double)a.m, 1) * (double)a.n * fmax((double)a.k, 1) -
                        fmax((double)b.m, 1) * (double)b.n * fmax((double)b.k, 1);
    return more != 0 ? (more < 0) - (more > 0) : (a.m < b.m) - (a.m > b.m);
}

static void add_fixed(Call call, Shape shape, Calls *calls) {
    const size_t longest = shape.m > shape.n ? shape.m : shape.n;
    if (call.fixed.filter) shape.filter = call.fixed.filter;
    call.fixed = call.is_flat ? (Shape){0, shape.n} : shape;
    if (!call.fixed.m || (longest * shape.n <= (size_t)LONGEST_SIDE * LONGEST_SIDE && shape.k <= LONGEST_SIDE))
        APPEND(calls, call);
}

static bool is_constant(const UserKernel *kernel, size_t side) {
    FOR_EACH (constant, &kernel->constants)
        if (*constant == side) return true;
    return false;
}

// A function with no size among its parameters, or whose arrays have rows of one length, has it among its constants.
// The buffers that `main` gives it may say which they are.
static void list_fixed_sizes(const Inference *work, const Call *call, Calls *calls) {
    const UserKernel *kernel = work->kernel;
    const Operation *entry = operation(kernel->op);
    const size_t *sides = kernel->constants.items;
    Shape shape;
    if (work->pinned->sizes.count && operation_shape(kernel->op, work->pinned->sizes.items[0], &shape, &(Error){0})) {
        APPEND(calls, *call);
        calls->items[calls->count - 1].fixed = call_flatten(call, shape);
    }
    const size_t first = calls->count;
    const Shape seen = seen_launch_buffer_size(kernel, call);
    if (is_constant(kernel, seen.m) && is_constant(kernel, seen.n) && is_constant(kernel, seen.k)) {
        add_fixed(*call, seen, calls);
        if (calls->count > first && kernel_takes(kernel, &calls->items[first], seen, &(Error){0})) return;
    }
    for (size_t i = 0; i < kernel->constants.count; i++)
        add_fixed(*call, shape_for(kernel->op, sides[i], sides[i], sides[i]), calls);
    const size_t count = kernel->named_constants < MOST_SIDES ? kernel->named_constants : MOST_SIDES;
    for (size_t i = 0; entry->has_m && !call->is_flat && i < count * count * (entry->has_k ? count : 1); i++) {
        const size_t m = i % count, n = i / count % count, k = i / count / count;
        // Beyond the first few constants, n and k must look like the lengths of rows.
        const bool early = m < SIDES_COMBINED && n < SIDES_COMBINED && k < SIDES_COMBINED;
        const bool lengths = (kernel->factors & SET(n)) && (!entry->has_k || (kernel->factors & SET(k)));
        shape = shape_for(kernel->op, sides[m], sides[n], sides[k]);
        if (!shape_is_square(shape) && (early || lengths)) add_fixed(*call, shape, calls);
    }
    // The largest comes first: a size with too few rows would pass too, since our grid would cover only those.
    if (calls->count > first) qsort(calls->items + first, calls->count - first, sizeof(Call), compare_larger_first);
}

// Adds the call at each size that it may be meant for. `spare` gets it with its grid's size, if that is only possible.
static bool list_sizes(Inference *work, Call call, Calls *calls, Calls *spare, Error *error) {
    GridSize from_grid = GRID_SIZE_NO;
    if (!roles_leave_size_fixed(work->kernel, &call)) return APPEND(calls, call), true;
    if (!grid_size_test(work->kernel, &call, &from_grid, error)) return false;
    call.has_grid_size = from_grid == GRID_SIZE_YES;
    // A call that passes no size can have unequal sides only as its fixed size.
    if (work->pinned->sizes.count && work->pinned->sizes.items[0].count > 1) from_grid = GRID_SIZE_NO;
    if (from_grid != GRID_SIZE_YES) list_fixed_sizes(work, &call, calls);
    call.has_grid_size = true;
    if (from_grid == GRID_SIZE_YES && !work->pinned->sizes.count && !grid_size_take_seen(&work->search, &call, error))
        return false;
    if (from_grid != GRID_SIZE_NO) APPEND(from_grid == GRID_SIZE_YES ? calls : spare, call);
    return true;
}

// Keeps the calls that score best. They differ in the output, the scalars or the fixed size.
static bool infer_operands(Inference *work, Calls *roles, Error *error) {
    const UserKernel *kernel = work->kernel;
    Calls tried = {0}, spare = {0};
    bool ok = true;
    FOR_EACH (call, roles) ok = ok && list_sizes(work, *call, &tried, &spare, error);
    const size_t count = tried.count;
    roles->count = 0;
    FOR_EACH (call, &tried) {
        Call plain = *call;
        APPEND(roles, launches_first(kernel, call));
        if (count > 1 && call->fixed.n && launches_plain(kernel, &plain)) APPEND(roles, plain);
    }
    free(tried.items);
    Score score = {0};
    if (ok && count > !spare.count) ok = search_keep_best(&work->search, roles, TRIAL_SQUARE, true, &score, error);
    if (spare.count && score.grade < GRADE_PARTLY) {
        roles->count = 0;
        FOR_EACH (call, &spare) APPEND(roles, launches_first(kernel, call));
    }
    free(spare.items);
    if (ok && count == 0 && roles->count == 0)
        return fail(error, EXIT_USAGE,
                    "`%s` takes no size, and has none of up to %d among its constants: give --size, or --define N=n",
                    kernel_name(kernel).text, LONGEST_SIDE);
    return ok;
}

static bool try_given(Inference *work, Calls *roles, Block *block, Error *error) {
    for (size_t i = 0; i < roles->count && !work->given_passes; i++) {
        Call call = roles->items[i];
        TrialSize trial = TRIAL_SQUARE;
        Score score = {0};
        if (!with_given_launch(work, &call, &trial)) break;
        if (!search_score(&work->search, &call, trial, &score, error)) return false;
        work->inferred->score = score_max(work->inferred->score, score);
        if (score.grade < GRADE_PASSED) continue;
        work->given_passes = true;
        *block = call_block(&call);
        roles->items[0] = roles->items[i];
        roles->count = 1;
    }
    return true;
}

// The usual launches are tried even beside a given one: they serve at other sizes, and show whose fault a failure is.
static bool infer_launch(Inference *work, Calls *roles, Calls *best, Error *error) {
    const UserKernel *kernel = work->kernel;
    Block block = {0};
    Score score = {0}, small_score = {0};
    if (!try_given(work, roles, &block, error)) return false;
    for (size_t i = 0; i < roles->count; i++) {
        if (!kernel->function->is_global) APPEND(best, roles->items[i]);
        if (kernel->function->is_global) launches_guess(kernel, &roles->items[i], block, best);
        if (kernel->function->is_global && pinned_block(work).x)
            launches_guess(kernel, &roles->items[i], pinned_block(work), best);
    }
    Calls small = {0};
    for (size_t i = 0; i < best->count; i++) APPEND(&small, best->items[i]);
    bool ok = search_keep_best(&work->search, best, TRIAL_SQUARE, true, &score, error);
    if (ok && score.grade < GRADE_PARTLY && kernel->function->is_global && !work->given_passes)
        ok = search_keep_best(&work->search, &small, TRIAL_ONE_BLOCK, true, &small_score, error);
    if (ok && small_score.grade == GRADE_PASSED) {
        const Calls beaten = *best;
        *best = small, small = beaten;
    }
    free(small.items);
    if (best->count) work->inferred->call = best->items[0];
    work->inferred->guess_passes = score.grade == GRADE_PASSED;
    work->inferred->score =
        score_max(work->inferred->score, small_score.grade == GRADE_PASSED ? (Score){GRADE_PARTLY} : score);
    return ok;
}

// Where none of the usual launches passes, the given launch is used to tell the sizes apart.
static bool infer_sizes_by_given(Inference *work, Calls *guesses, Score *best, Error *error) {
    *best = (Score){GRADE_FAILED};
    Call chosen = guesses->items[0];
    for (size_t i = 0; i < guesses->count && best->grade < GRADE_PASSED; i++) {
        Call call = guesses->items[i];
        TrialSize trial = TRIAL_SQUARE;
        Score score = {0};
        if (!with_given_launch(work, &call, &trial)) break;
        if (!search_score(&work->search, &call, trial == TRIAL_OWN ? trial : TRIAL_WIDE, &score, error)) return false;
        if (score_compare(score, *best) > 0) *best = score, chosen = guesses->items[i];
    }
    if (best->grade == GRADE_PASSED) work->inferred->call = chosen, work->inferred->score = (Score){GRADE_PASSED};
    return true;
}

// Where both a launch and its mirror fail at unequal sizes, the one that does better might hide the fault. At a square
// size, a grid that is one block high writes only the first rows or the first columns, which shows what y runs over.
static bool orient_grid(Inference *work, Call *call, Error *error) {
    UserKernel *kernel = work->kernel;
    if (!kernel->traits.block_y || !output_is_matrix(kernel->op) || call->fixed.n || call->is_flat) return true;
    const Shape shape = search_shape(kernel, call, TRIAL_SQUARE);
    Call low = *call;
    RunResult run;
    low.launch.grid[1] = (String){"1"};
    if (!kernel_takes(kernel, &low, shape, &(Error){0})) return true;
    if (!kernel_examine(kernel, &low, shape, LEVEL_THOROUGH, &run, error)) return false;
    const ErrorMap *map = &run.seen.error_map;
    const bool lacks_rows = map->written_rows < shape.n, lacks_columns = map->written_columns < shape.n;
    if (run.ending != RUN_RETURNED || lacks_rows == lacks_columns) return true;
    const Sides sides = operand_sides(kernel->op, OPERAND_OUT);
    if (!expression_mentions(call->launch.grid[1].text, lacks_rows ? sides.rows.text : sides.columns.text))
        *call = launches_mirror(*call);
    return true;
}

bool infer_sizes(Inference *work, Error *error) {
    const UserKernel *kernel = work->kernel;
    InferredCall *inferred = work->inferred;
    Calls roles = {0}, guesses = {0};
    sizes_guess(kernel, &inferred->call, &roles);
    if (roles.count == 0) APPEND(&roles, inferred->call);
    const bool told_m = roles.count > 1 || kernel_mentions(kernel, &inferred->call, "m") || inferred->call.fixed.n;
    const bool mirrors = kernel->function->is_global && operation(kernel->op)->has_m && told_m;
    for (size_t i = 0; i < roles.count; i++) {
        APPEND(&guesses, roles.items[i]);
        if (mirrors) APPEND(&guesses, launches_mirror(roles.items[i]));
    }
    Score score = {0};
    bool ok = true, any_passes = false;
    for (TrialSize trial = TRIAL_WIDE; ok && trial <= TRIAL_RAGGED && guesses.count > 1; trial++) {
        ok = search_keep_best(&work->search, &guesses, trial, false, &score, error);
        if (trial == TRIAL_WIDE) any_passes = score.grade == GRADE_PASSED;
    }
    // Where no order of the sizes is right, the one that does best might hide the fault. Their names then decide.
    Call named = inferred->call;
    if (ok && roles.count > 1 && !any_passes && sizes_by_name(kernel, &named)) {
        guesses.count = 0;
        APPEND(&guesses, named);
        if (mirrors) APPEND(&guesses, launches_mirror(named));
        ok = !mirrors || search_keep_best(&work->search, &guesses, TRIAL_WIDE, false, &score, error);
    }
    if (ok && mirrors && !any_passes && inferred->guess_passes && guesses.count)
        ok = orient_grid(work, guesses.items, error);
    if (guesses.count) inferred->call = told_m ? guesses.items[0] : launches_square(guesses.items[0]);
    if (ok && !inferred->guess_passes && roles.count > 1) ok = infer_sizes_by_given(work, &roles, &score, error);
    inferred->sizes_known = inferred->score.grade == GRADE_PASSED;
    free(roles.items);
    free(guesses.items);
    return ok;
}

// A generous guess at dynamic shared memory would lower the kernel's occupancy, and its speed with it.
static bool infer_shared(Inference *work, Error *error) {
    Call call = work->inferred->call;
    const UserKernel *kernel = work->kernel;
    if (!kernel->traits.dynamic_shared || !kernel->function->is_global || kernel->file->shared ||
        !work->inferred->guess_passes)
        return true;
    Score score = {0};
    call.launch.shared = launches_two_tiles(kernel);
    if (!search_score(&work->search, &call, TRIAL_LARGE, &score, error)) return false;
    if (score.grade == GRADE_PASSED) work->inferred->call = call;
    return true;
}

// Two choices of the output that do equally well, and both write to it.
static bool outputs_tie(const UserKernel *kernel, const Calls *best, Score score) {
    bool tie = false;
    for (size_t c = 1; c < best->count && score.grade >= GRADE_WRONG && score.grade < GRADE_PASSED; c++)
        for (size_t i = 0; i < kernel->slots; i++)
            tie = tie || (role_operand(kernel->op, best->items[0].roles[i].text) == OPERAND_OUT) !=
                             (role_operand(kernel->op, best->items[c].roles[i].text) == OPERAND_OUT);
    return tie;
}

bool infer_arguments(Inference *work, Error *error) {
    UserKernel *kernel = work->kernel;
    Calls roles = {0}, best = {0};
    *work->inferred = (InferredCall){0};
    work->given_passes = false;
    bool ok = roles_first_guesses(kernel, &roles, error);
    seen_launch_fix_numbers(kernel, &roles);
    forms_expand(kernel, &roles);
    ok = ok && integers_infer(kernel, pinned_block(work), &roles, error) && infer_operands(work, &roles, error) &&
         infer_launch(work, &roles, &best, error);
    if (ok && outputs_tie(kernel, &best, work->inferred->score))
        ok =
            fail(error, EXIT_USAGE,
                 "`%s` writes to more than one of its operands, and none is right: say which is the output with --args",
                 kernel_name(kernel).text);
    free(roles.items);
    free(best.items);
    return ok && infer_sizes(work, error) && infer_shared(work, error) &&
           (!work->inferred->guess_passes || forms_confirm_filter(kernel, &work->inferred->call, error));
}
