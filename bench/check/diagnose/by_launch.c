// Causes in the launch. Each is confirmed by running the function again with that one thing changed.
#include <string.h>

#include "bench/check/diagnose/causes.h"
#include "bench/user/host_run.h"
#include "bench/user/simulate.h"

static void print_remedy(const Diagnosis *diag, const char *format, const Call *call) {
    char *options = launch_options(call);
    print_line(diag, format, options);
    free(options);
}

static bool is_own(const Diagnosis *diag, const Case *one) {
    const UserKernel *kernel = &diag->entry->kernel;
    return !kernel->function->is_global || inferred_uses_own(kernel, &diag->entry->inferred, one->shape, one->block);
}

static SourceLine launch_line(const Diagnosis *diag, const Case *one) {
    return is_own(diag, one) ? kernel_launch_line(&diag->entry->kernel) : (SourceLine){0};
}

static void tell_refusal(const Diagnosis *diag, const Case *one) {
    const GemmlabResult *result = &one->run.seen.result;
    const size_t threads = (size_t)result->shape.block[0] * result->shape.block[1] * result->shape.block[2];
    const ShortText block = sides_text(result->shape.block);
    if (diag->entry->inferred.tile_is_oversized)
        tell_cause(diag, launch_line(diag, one), "its tile of %s needs %zu threads in a block, and the limit is %d",
                   block.text, threads, result->thread_limit);
    else if (threads > (size_t)result->thread_limit)
        tell_cause(diag, launch_line(diag, one), "a block of %s has more than %d threads", block.text,
                   result->thread_limit);
    else
        tell_cause(diag, launch_line(diag, one),
                   "the GPU cannot run blocks of %s in a grid of %s, with %zu bytes of dynamic shared memory",
                   block.text, sides_text(result->shape.grid).text, result->shape.shared_bytes);
    print_line(diag, "Use a smaller block, and more of them.");
    if (!program_is_script(diag->entry->kernel.program))
        print_line(diag, "A refused launch says nothing unless cudaGetLastError() is called after it.");
}

static bool is_one_high(const Diagnosis *diag, const Case *one) {
    const UserKernel *kernel = &diag->entry->kernel;
    const GemmlabShape *shape = &one->run.seen.result.shape;
    const ErrorMap *map = &one->run.seen.error_map;
    const MatrixShape out = problem_output(kernel_problem(kernel, one->shape));
    return kernel->traits.thread_y && shape->block[1] == 1 && shape->grid[1] == 1 && out.rows > 1 &&
           one->run.seen.result.launches == 1 && !one->run.seen.right_when_zeroed &&
           (map->unwritten > 0 || (out.columns > 1 && report_find(&one->run.seen.simulated, FINDING_OUT_OF_BOUNDS)));
}

static void tell_one_high(const Diagnosis *diag, const Case *one) {
    const ErrorMap *map = &one->run.seen.error_map;
    const SourceLine line = launch_line(diag, one);
    if (!is_own(diag, one))
        tell_cause(diag, line, "the block is one thread high, and so is the grid, so y is always 0");
    else if (map->written_columns == 1 && map->written_rows > 1)
        tell_cause(diag, line, "the launch on line %u is one thread high, so only column 0 is written", line.line);
    else
        tell_cause(diag, line, "the launch on line %u is one thread high, so only row 0 is written", line.line);
    print_line(diag, "A plain number means Xx1, and so does (Y, X) without dim3.");
}

// Such a grid has no blocks at size 1.
static bool rounds_down(const UserKernel *kernel, const Call *call) {
    GemmlabShape shape;
    return call_shape(call, kernel_problem(kernel, shape_for(kernel->op, 1, 1, 1)), &shape) &&
           (shape.grid[0] == 0 || shape.grid[1] == 0);
}

static void advise_rounding(const Diagnosis *diag) {
    print_line(diag, "Integer division rounds down, so round the grid up: (size + block - 1) / block.");
}

// `enough` is a grid with which the same block is right.
static void tell_grid(const Diagnosis *diag, const Case *one, const GemmlabShape *enough) {
    const unsigned *has = one->run.seen.result.shape.grid, *needs = enough->grid;
    const Call used = case_call(diag->entry, one);
    if (has[0] == needs[1] && has[1] == needs[0]) {
        tell_cause(diag, launch_line(diag, one), "the grid's x and y are the wrong way round: it is %s, and must be %s",
                   sides_text(has).text, sides_text(needs).text);
        return;
    }
    tell_cause(diag, launch_line(diag, one), "the grid is %s, and the output needs %s", sides_text(has).text,
               sides_text(needs).text);
    if (rounds_down(&diag->entry->kernel, &used)) advise_rounding(diag);
}

// If the mix-up makes threads store over each other, that race is printed first.
static void tell_mixed_sides(const Diagnosis *diag, const Case *one, Block square) {
    if (report_find(&one->run.seen.simulated, FINDING_RACE)) diagnose_by_findings(diag, one, DEPARTURE_NONE);
    tell_cause(diag, launch_line(diag, one),
               "it is right with a square %s block, so blockDim.x and blockDim.y may be mixed up",
               block_text(square).text);
}

// Whether a flat block that fails is no power of two, and the two powers below it are right. `power` gets the larger.
static bool try_powers_of_two(const Diagnosis *diag, const Case *one, Call *power, bool *are_right, Error *error) {
    const unsigned *block = one->run.seen.result.shape.block;
    *are_right = block[0] > 4 && block[1] * block[2] == 1 && !is_power_of_two(block[0]);
    for (int halvings = 1; halvings >= 0 && *are_right; halvings--) {
        call_set_block(power, (Block){1u << (31 - __builtin_clz(block[0]) - halvings), 1});
        if (!call_passes(&diag->entry->kernel, power, one->shape, are_right, error)) return false;
    }
    return true;
}

// The kernel is right with the launch that was inferred, and wrong with this one's block.
static bool tell_block(const Diagnosis *diag, const Case *one, Error *error) {
    const unsigned *block = one->run.seen.result.shape.block;
    const Call *good = &diag->entry->inferred.call;
    Call power = *good;
    bool needs_power = false;
    if (!try_powers_of_two(diag, one, &power, &needs_power, error)) return false;
    if (needs_power)
        tell_cause(diag, launch_line(diag, one),
                   "its block of %u threads is no power of two, and it is right with %u or %u", block[0],
                   call_block(&power).x / 2, call_block(&power).x);
    else
        tell_cause(diag, launch_line(diag, one), "it is right with blocks of %s, and was launched with %s",
                   block_text(call_block(good)).text, sides_text(block).text);
    if (needs_power && operation_is_reduction(diag->entry->kernel.op))
        print_line(diag, "A tree that halves its stride drops an element wherever the count is odd.");
    print_remedy(diag, TR("The kernel is right with %s"), needs_power ? &power : good);
    return true;
}

// The kernel is right with the launch that was inferred, so the fault is this launch's.
static bool compare_launches(const Diagnosis *diag, const Case *one, Error *error) {
    UserKernel *kernel = &diag->entry->kernel;
    const Call *good = &diag->entry->inferred.call, used = case_call(diag->entry, one);
    const GemmlabShape *shape = &one->run.seen.result.shape;
    const Block block = call_block(good);
    const bool is_refused = *one->run.seen.result.refusal;
    Call covering = *good;
    memcpy(covering.launch.block, used.launch.block, sizeof used.launch.block);
    GemmlabShape enough = {0};
    bool block_is_fine = false;
    call_shape(&covering, kernel_problem(kernel, one->shape), &enough);
    if (!is_refused && !call_passes(kernel, &covering, one->shape, &block_is_fine, error)) return false;

    if (is_one_high(diag, one)) {
        tell_one_high(diag, one);
        print_remedy(diag, TR("The kernel is right with a 2-D block, as in dim3(16, 16): %s"), good);
        return true;
    }
    if (block_is_fine && memcmp(shape->grid, enough.grid, sizeof enough.grid) != 0)
        tell_grid(diag, one, &enough);
    else if (block_is_fine && shape->shared_bytes < enough.shared_bytes)
        tell_cause(diag, launch_line(diag, one),
                   "the launch gives %zu bytes of dynamic shared memory, which is too little", shape->shared_bytes);
    else if (is_refused)
        tell_refusal(diag, one);
    else if (block.x == block.y && shape->block[0] != shape->block[1] && !kernel->traits.tiled)
        tell_mixed_sides(diag, one, block);
    else
        return tell_block(diag, one, error);
    print_remedy(diag, TR("The kernel is right with %s"), block_is_fine ? &covering : good);
    return true;
}

// A launch that is too small leaves a corner written, with an element for each thread.
static bool tell_small_launch(const Diagnosis *diag, const Case *one) {
    const GemmlabResult *result = &one->run.seen.result;
    const ErrorMap *map = &one->run.seen.error_map;
    const size_t x = (size_t)result->shape.grid[0] * result->shape.block[0],
                 y = (size_t)result->shape.grid[1] * result->shape.block[1];
    const MatrixShape out = problem_output(kernel_problem(&diag->entry->kernel, one->shape));
    if (result->launches != 1 || !map->unwritten) return false;
    if (x == 0 || y == 0)
        tell_cause(diag, launch_line(diag, one), "the grid has no blocks");
    else if (!diag->entry->kernel.traits.block_index && diag->entry->kernel.traits.thread_index)
        return tell_cause(diag, (SourceLine){0}, "it never reads blockIdx, so it covers only one block"), true;
    else if (is_own(diag, one) && !map->wrong && x * y == out.rows * out.columns - map->unwritten)
        tell_cause(diag, launch_line(diag, one), "the launch has only %zux%zu threads", x, y);
    else
        return false;
    if (!one->multiple) advise_rounding(diag);
    return true;
}

static bool try_exchanged_grid(const Diagnosis *diag, const Case *one, bool *told, Error *error) {
    const GemmlabShape *shape = &one->run.seen.result.shape;
    Call call = case_call(diag->entry, one);
    call.exchanges_grid = true;
    if (shape->grid[0] == shape->grid[1] || one->run.seen.result.launches != 1) return true;
    if (!call_passes(&diag->entry->kernel, &call, one->shape, told, error)) return false;
    if (*told) tell_grid(diag, one, &(GemmlabShape){{shape->grid[1], shape->grid[0], shape->grid[2]}});
    return true;
}

// On a card a race may pass a run by luck, so a launch cures one only if the simulator agrees.
static bool guess_cures(const Diagnosis *diag, const Case *one, bool *cures, Error *error) {
    UserKernel *kernel = &diag->entry->kernel;
    const Call *guess = &diag->entry->inferred.call;
    RunResult run;
    if (!call_passes(kernel, guess, one->shape, cures, error)) return false;
    if (!*cures || kernel_is_simulated(kernel) || !report_find(&one->run.seen.simulated, FINDING_RACE)) return true;
    if (!kernel_simulate(kernel, guess, one->shape, &(Request){.level = LEVEL_THOROUGH}, &run, error)) return false;
    *cures = run.ending == RUN_TOO_LARGE || !report_find(&run.seen.simulated, FINDING_RACE);
    return true;
}

bool diagnose_by_launch(const Diagnosis *diag, const Case *one, bool *told, Error *error) {
    UserKernel *kernel = &diag->entry->kernel;
    const InferredCall *inferred = &diag->entry->inferred;
    const SimReport *report = &one->run.seen.simulated;
    const Finding *race = report_find(report, FINDING_RACE);
    *told = false;
    // A race in shared memory may go unnoticed under another launch, which would not make this one the cause.
    if (!kernel->on_gpu || one->run.ending == RUN_TIMED_OUT || one->strides ||
        (race && race->place.space == SPACE_SHARED && __builtin_ctz(one->faults) == FAULT_RACE))
        return true;
    if (run_passes(&one->run)) return true;
    if (inferred->guess_passes && kernel->function->is_global) {
        if (!guess_cures(diag, one, told, error)) return false;
        if (*told) return compare_launches(diag, one, error);
    }
    if (is_own(diag, one) && !*one->run.seen.result.refusal && !try_exchanged_grid(diag, one, told, error))
        return false;
    if (*told) return true;
    *told = true;
    if (*one->run.seen.result.refusal)
        tell_refusal(diag, one);
    else if (is_one_high(diag, one))
        tell_one_high(diag, one);
    else
        *told = tell_small_launch(diag, one);
    return true;
}
