// Why it goes wrong. An idea about the launch is tested before it is told: the kernel is run again with that one
// thing changed.
#include <string.h>

#include "bench/check/diagnose/diagnosis.h"
#include "core/type_facts.h"

static bool passes(const Diagnosis *diag, const Call *call, Shape shape, bool *passed, Error *error) {
    UserKernel *kernel = &diag->entry->kernel;
    RunResult run;
    *passed = false;
    if (!kernel_takes(kernel, call, shape, &(Error){0})) return true;
    if (!kernel_examine(kernel, call, shape, LEVEL_QUICK, &run, error)) return false;
    *passed = run_passes(&run);
    return true;
}

static void print_remedy(const Diagnosis *diag, const char *format, const Call *call) {
    char *options = launch_options(call);
    print_line(diag, format, options);
    free(options);
}

static void print_refused(const Diagnosis *diag) {
    print_line(diag, "A refused launch says nothing unless cudaGetLastError() is called after it. Use a smaller block, "
                     "and more of them.");
}

static bool is_one_high(const Diagnosis *diag, const GemmlabShape *shape) {
    return diag->entry->kernel.traits.thread_y && shape->block[1] == 1 && shape->grid[1] == 1;
}

// `enough` is a grid with which the same block is right.
static void print_grid(const Diagnosis *diag, const GemmlabShape *used, const GemmlabShape *enough, bool rounded_down) {
    const unsigned *has = used->grid, *needs = enough->grid;
    if (has[0] == needs[1] && has[1] == needs[0])
        print_line(diag, "Cause: the grid's x and y are the wrong way round. It is %s, and must be %s.",
                   sides_text(has).text, sides_text(needs).text);
    else if (rounded_down)
        print_line(
            diag,
            "Cause: the grid is %s, and the output needs %s. Integer division rounds down, so round the grid up: "
            "(size + block - 1) / block.",
            sides_text(has).text, sides_text(needs).text);
    else
        print_line(diag, "Cause: the grid is %s, and the output needs %s.", sides_text(has).text,
                   sides_text(needs).text);
}

// Such a grid has no blocks at size 1.
static bool rounds_down(const UserKernel *kernel, const Call *call) {
    GemmlabShape shape;
    return call_shape(call, kernel_problem(kernel, shape_for(kernel->op, 1, 1, 1)), &shape) &&
           (shape.grid[0] == 0 || shape.grid[1] == 0);
}

static void print_one_high(const Diagnosis *diag, const Case *one) {
    const UserKernel *kernel = &diag->entry->kernel;
    if (inferred_uses_own(kernel, &diag->entry->inferred, one->shape, one->block))
        print_line(
            diag,
            "Cause: the launch on line %zu is one thread high, so only row 0 is written: a plain number means Xx1, "
            "and so does (Y, X) without dim3.",
            (size_t)kernel->site.line);
    else
        print_line(
            diag,
            "Cause: the block is one thread high, and so is the grid, so y is always 0: a plain number means Xx1.");
}

// Returns in `told` whether the kernel is right with another launch, so that the fault is the launch's.
static bool diagnose_launch(const Diagnosis *diag, const Case *one, bool *told, Error *error) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Call *good = &diag->entry->inferred.call, used = case_call(diag->entry, one);
    const GemmlabShape *shape = &one->run.seen.result.shape;
    if (!diag->entry->inferred.guess_passes || !kernel->function->is_global || one->run.ending == RUN_TIMED_OUT)
        return true;
    if (!passes(diag, good, one->shape, told, error)) return false;
    if (!*told) return true;

    Call covering = *good;
    memcpy(covering.launch.block, used.launch.block, sizeof used.launch.block);
    const Block block = call_block(good);
    GemmlabShape enough = {0};
    bool block_is_fine = false;
    call_shape(&covering, kernel_problem(kernel, one->shape), &enough);
    if (diag->verdict->fault != FAULT_LAUNCH_REFUSED && !passes(diag, &covering, one->shape, &block_is_fine, error))
        return false;

    if (is_one_high(diag, shape) && diag->verdict->fault == FAULT_UNWRITTEN) {
        print_one_high(diag, one);
        print_remedy(diag, TR("The kernel is right with a 2-D block, as in dim3(16, 16): %s"), good);
        return true;
    }
    if (block_is_fine && memcmp(shape->grid, enough.grid, sizeof enough.grid) != 0)
        print_grid(diag, shape, &enough, rounds_down(kernel, &used));
    else if (block_is_fine && shape->shared_bytes < enough.shared_bytes)
        print_line(diag, "Cause: the launch gives %zu bytes of dynamic shared memory, which is too little.",
                   shape->shared_bytes);
    else if (diag->verdict->fault == FAULT_LAUNCH_REFUSED)
        print_refused(diag);
    else if (block.x == block.y && shape->block[0] != shape->block[1] && !kernel->traits.tiled)
        print_line(diag, "Cause: it is right with a square %s block, so blockDim.x and blockDim.y may be mixed up.",
                   block_text(block).text);
    else
        print_line(diag, "Cause: it is written for blocks of %s, and was launched with %s.", block_text(block).text,
                   sides_text(shape->block).text);
    print_remedy(diag, TR("The kernel is right with %s"), block_is_fine ? &covering : good);
    return true;
}

// A host function's launch cannot be changed, but it has been seen.
static bool diagnose_seen_launch(const Diagnosis *diag, const Case *one) {
    const GemmlabResult *result = &one->run.seen.result;
    const ErrorMap *error_map = &one->run.seen.error_map;
    const unsigned *grid = result->shape.grid, *block = result->shape.block;
    if (result->launches != 1 || diag->verdict->fault != FAULT_UNWRITTEN) return false;
    const size_t x = (size_t)grid[0] * block[0], y = (size_t)grid[1] * block[1];
    if (x == 0 || y == 0)
        print_line(diag, "Cause: the grid has no blocks. Integer division rounds down, so round the grid up: (size + "
                         "block - 1) / block.");
    else if (is_one_high(diag, &result->shape))
        print_one_high(diag, one);
    else if (!diag->entry->kernel.function->is_global && !error_map->wrong &&
             x * y == error_map->written_rows * error_map->written_columns)
        print_line(diag, "Cause: the launch has only %zux%zu threads. Make the grid cover the output, rounding it up.",
                   x, y);
    else
        return false;
    return true;
}

static bool print_race(const Diagnosis *diag, Error *error) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Case *one = diag->verdict->counterexample;
    if (!kernel->on_gpu) {
        print_line(diag, "Cause: threads share a variable. Declare counters and sums inside the parallel loop, or make "
                         "them private, or use a reduction.");
        return true;
    }
    bool alone = false;
    if (one && kernel->function->is_global && !operation(kernel->op)->has_k) {
        // The same launch, with sums no longer than a block.
        const Call call = case_call(diag->entry, one);
        const size_t side = search_shape(kernel, &call, TRIAL_ONE_BLOCK).n;
        const bool over_rows = problem_product(kernel_problem(kernel, shape_for(kernel->op, 2, 3, 4))).depth == 2;
        const Shape shape = shape_for(kernel->op, over_rows ? side : one->shape.m, over_rows ? one->shape.n : side, 0);
        if (!passes(diag, &call, shape, &alone, error)) return false;
        if (alone)
            print_line(diag, over_rows ? TR("It is right when one block covers all rows.")
                                       : TR("It is right when one block covers all columns."));
    }
    if (alone || !(kernel->traits.static_shared || kernel->traits.dynamic_shared))
        print_line(diag, "Cause: several threads or blocks write the same element, and the last one wins. Give each "
                         "element to one thread, or zero the output and use atomicAdd.");
    else
        print_line(diag, "Cause: look for a missing __syncthreads(). One is needed after shared memory is filled, and "
                         "another before it is filled again.");
    return true;
}

static void print_transposed(const Diagnosis *diag, Transposes transposes) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Product product = problem_product(kernel_problem(kernel, shape_for(kernel->op, 2, 2, 2)));
    const Operand operands[] = {product.left.operand, product.right.operand, OPERAND_OUT};
    const Transposes bits[] = {TRANSPOSE_LEFT, TRANSPOSE_RIGHT, TRANSPOSE_OUT};
    String names = {""};
    for (size_t i = 0; i < COUNT(operands); i++)
        if (transposes & bits[i]) string_join(&names, ", ", operation(kernel->op)->operands[operands[i]]);
    print_line(
        diag,
        "Cause: rows and columns are exchanged in %s. Matrices here are row-major: element (i, j) is at i * width + j.",
        names.text);
}

static void print_mismatch(const Diagnosis *diag, const Case *one) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Observation *seen = &one->run.seen;
    const Case *clearest = one;
    // A sum of one or two terms says little of which terms are missing.
    for (const Case *other = one; other < diag->verdict->cases.items + diag->verdict->cases.count; other++)
        if (other->run.seen.pattern.terms && (!clearest->run.seen.pattern.terms || clearest->shape.n < 8))
            clearest = other;
    const ErrorPattern pattern = clearest->run.seen.pattern;
    const size_t depth = problem_product(kernel_problem(kernel, clearest->shape)).depth;
    if (case_needs_zeros(one))
        print_line(diag,
                   "Cause: it adds to what the output already holds, so it is right only if that is zero. Sum into "
                   "a variable that starts at 0, and store that.");
    else if (seen->fails_on_reals)
        print_line(diag, "Cause: fractions are lost. Look for an int that should be a float or a double.");
    else if (pattern.terms == 1 && pattern.first_term > 0 && depth > 2)
        print_line(diag, "Cause: each element holds only the last term of its sum. Look for = where += is meant.");
    else if (pattern.terms)
        print_line(
            diag,
            "Cause: at size %s each sum has only terms %zu to %zu, of 0 to %zu. Check the bounds of the inner loop.",
            shape_text(clearest->shape).text, pattern.first_term, pattern.first_term + pattern.terms - 1, depth - 1);
    else if (diag->verdict->kind != VERDICT_LIMITED)
        print_line(
            diag,
            "No usual mistake explains it. Compare its indices with %s; --show prints the values of a small case.",
            operation(kernel->op)->formula);
}

static void print_code(const Diagnosis *diag, const Case *one) {
    const UserKernel *kernel = &diag->entry->kernel;
    switch (diag->verdict->fault) {
    case FAULT_LAUNCH_REFUSED: print_refused(diag); break;
    case FAULT_TIMEOUT:
        print_line(diag, "Cause: look for a loop that never ends. If it is only slow, raise --timeout.");
        break;
    case FAULT_OUT_OF_BOUNDS:
        print_line(diag, kernel->on_gpu
                             ? TR("Cause: a thread beyond the edge has no bounds check, or an index uses the "
                                  "wrong size. Compare each index with its size before it is used.")
                             : TR("Cause: a loop runs too far, or an index uses the wrong size. Look for <= "
                                  "where < is meant, and for a last tile that overhangs."));
        break;
    case FAULT_CRASH:
        print_line(diag, "Cause: look for a failed assertion, a call of exit, a bad pointer, or a vector load from an "
                         "address that is not aligned.");
        break;
    case FAULT_MODIFIED_INPUT:
        print_line(diag, "Cause: it stores into an input. Declare the inputs const, and the compiler will show where.");
        break;
    case FAULT_UNWRITTEN:
        if (kernel->function->is_global && !kernel->traits.block_index) {
            print_line(
                diag,
                "Cause: it never reads blockIdx, so it covers only one block. Add blockIdx * blockDim to each index.");
            break;
        }
        print_line(
            diag,
            kernel->on_gpu
                ? TR("Cause: no thread stores those elements. Check the bounds test, and the index of the store.")
                : TR("Cause: the loops never reach those elements. Check their bounds, and what is left over after "
                     "the last whole step."));
        break;
    case FAULT_TRANSPOSED: print_transposed(diag, one->run.seen.pattern.transposes); break;
    case FAULT_SWAPPED:
        print_line(diag, kernel->traits.cublas ? TR("Cause: it computes B·A, because cuBLAS is column-major. For "
                                                    "row-major C = A·B, pass B before A, and n before m.")
                                               : TR("Cause: it computes B·A. The inputs have changed places, or all "
                                                    "three matrices are indexed as column-major."));
        break;
    case FAULT_LOW_PRECISION:
        print_line(
            diag,
            type_is_narrow(kernel->type)
                ? TR("Cause: the sum is rounded to %s as it grows. Keep it in a float, and round it once at the end.")
                : TR("Cause: something is held in a narrower type than %s: the sum, a tile, or a library's TF32 mode."),
            word_name(&type_words, kernel->type));
        break;
    default: print_mismatch(diag, one);
    }
}

// The smallest number whose multiples were all right, or 0. Failures that the limits in `excuses` explain don't count.
static size_t common_factor(const Diagnosis *diag, Set excuses) {
    enum { LARGEST = 1024 };
    const Cases *cases = &diag->verdict->cases;
    for (size_t factor = 2; factor <= LARGEST; factor++) {
        size_t right = 0, wrong = 0;
        FOR_EACH (one, cases) {
            const bool divides = shape_is_multiple(one->shape, factor);
            if (!verdict_counts(diag->entry, one) || ((excuses & SET(LIMIT_SQUARE)) && !shape_is_square(one->shape)))
                continue;
            const bool fine = !one->faults || ((excuses & SET(LIMIT_ZEROED)) && case_needs_zeros(one));
            right += divides && fine;
            wrong += divides ? !fine : one->multiple;
        }
        if (right > 1 && wrong == 0) return factor;
    }
    return 0;
}

static void print_limit(const Diagnosis *diag) {
    const Limit limit = diag->verdict->limit;
    const size_t factor = limit == LIMIT_MULTIPLES ? common_factor(diag, 0) : 0;
    if (limit == LIMIT_SQUARE)
        print_line(diag, "It is right at every square size, so one size stands where another should: check each row's "
                         "length, and each bound.");
    else if (factor == 2)
        print_line(diag, "It is right at even sizes.");
    else if (factor)
        print_line(diag, "It is right at sizes that are multiples of %zu.", factor);
}

// Two limits together make a verdict of `wrong`, and each needs its own fix.
static void print_two_limits(const Diagnosis *diag) {
    const size_t zeroed = common_factor(diag, SET(LIMIT_ZEROED)), square = common_factor(diag, SET(LIMIT_SQUARE));
    if (diag->pinned->sizes.count || common_factor(diag, 0)) return;
    if (zeroed)
        print_line(
            diag,
            "It is right at multiples of %zu if the output starts as zeros, since it also adds to what that holds.",
            zeroed);
    else if (square)
        print_line(diag, "It is right at square sizes that are multiples of %zu.", square);
}

bool print_cause(const Diagnosis *diag, Error *error) {
    const Verdict *verdict = diag->verdict;
    const InferredCall *inferred = &diag->entry->inferred;
    const UserKernel *kernel = &diag->entry->kernel;
    const Case *one = verdict->counterexample;
    bool told = false;
    const bool may_be_launch = one && !case_needs_zeros(one) && !one->run.seen.right_when_zeroed;
    if (may_be_launch && !diagnose_launch(diag, one, &told, error)) return false;
    told = told || (one && diagnose_seen_launch(diag, one));
    const bool race = !one || verdict->fault == FAULT_RACE; // only the sanitizer finds a fault with no counterexample
    if (!told && race && !print_race(diag, error)) return false;
    if (!told && !race) print_code(diag, one);
    (verdict->kind == VERDICT_LIMITED ? print_limit : print_two_limits)(diag);
    if (kernel->function->is_global && inferred->score.grade < GRADE_PARTLY && inferred->own.scope == OWN_NONE &&
        !kernel->file->grid)
        print_line(diag, "None of the usual launches made it right. If it needs another, give --block and --grid.");
    return true;
}
