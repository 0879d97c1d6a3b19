// Why it goes wrong. An idea about the launch is tested before it is told: the kernel is run again with that one
// thing changed.
#include <stdlib.h>
#include <string.h>

#include "bench/check/diagnose/diagnosis.h"

static bool passes(const Telling *telling, const Call *call, Shape shape, bool *passed, Error *error) {
    Subject *subject = &telling->choice->subject;
    Sighting sighting;
    *passed = false;
    if (!subject_takes(subject, call, shape, &(Error){0})) return true;
    if (!subject_examine(subject, call, shape, DEPTH_GLANCE, &sighting, error)) return false;
    *passed = sighting_passes(&sighting);
    return true;
}

static void tell_remedy(const Telling *telling, const char *format, const Call *call) {
    char *options = tell_launch_options(call);
    tell(telling, format, options);
    free(options);
}

static void tell_refused(const Telling *telling) {
    tell(telling, "A refused launch says nothing unless cudaGetLastError() is called after it. Use a smaller block, "
                  "and more of them.");
}

static bool is_one_high(const Telling *telling, const GemmlabShape *shape) {
    return telling->choice->subject.traits.thread_y && shape->block[1] == 1 && shape->grid[1] == 1;
}

// `enough` is a grid with which the same block is right.
static void tell_grid(const Telling *telling, const GemmlabShape *used, const GemmlabShape *enough, bool rounded_down) {
    const unsigned *has = used->grid, *needs = enough->grid;
    if (has[0] == needs[1] && has[1] == needs[0])
        tell(telling, "Cause: the grid's x and y are the wrong way round. It is %s, and must be %s.",
             sides_text(has).text, sides_text(needs).text);
    else if (rounded_down)
        tell(telling,
             "Cause: the grid is %s, and the output needs %s. Integer division rounds down, so round the grid up: "
             "(size + block - 1) / block.",
             sides_text(has).text, sides_text(needs).text);
    else
        tell(telling, "Cause: the grid is %s, and the output needs %s.", sides_text(has).text, sides_text(needs).text);
}

// Such a grid has no blocks at size 1.
static bool rounds_down(const Subject *subject, const Call *call) {
    GemmlabShape shape;
    return call_shape(call, subject_problem(subject, shape_for(subject->op, 1, 1, 1)), &shape) &&
           (shape.grid[0] == 0 || shape.grid[1] == 0);
}

static void tell_one_high(const Telling *telling, const Case *one) {
    const Subject *subject = &telling->choice->subject;
    if (settled_uses_own(subject, &telling->choice->settled, one->shape, one->block))
        tell(telling,
             "Cause: the launch on line %zu is one thread high, so only row 0 is written: a plain number means Xx1, "
             "and so does (Y, X) without dim3.",
             site_place(&subject->site).line);
    else
        tell(telling,
             "Cause: the block is one thread high, and so is the grid, so y is always 0: a plain number means Xx1.");
}

// Returns in `told` whether the kernel is right with another launch, so that the fault is the launch's.
static bool blame_launch(const Telling *telling, const Case *one, bool *told, Error *error) {
    const Subject *subject = &telling->choice->subject;
    const Call *good = &telling->choice->settled.call, used = case_call(telling->choice, one);
    const GemmlabShape *shape = &one->sighting.seen.result.shape;
    if (!telling->choice->settled.guess_passes || !subject->function->is_kernel ||
        one->sighting.ending == ENDING_TIMED_OUT)
        return true;
    if (!passes(telling, good, one->shape, told, error)) return false;
    if (!*told) return true;

    Call covering = *good;
    memcpy(covering.launch.block, used.launch.block, sizeof used.launch.block);
    const Block block = call_block(good);
    GemmlabShape enough = {0};
    bool block_is_fine = false;
    call_shape(&covering, subject_problem(subject, one->shape), &enough);
    if (telling->verdict->fault != FAULT_LAUNCH_REFUSED &&
        !passes(telling, &covering, one->shape, &block_is_fine, error))
        return false;

    if (is_one_high(telling, shape) && telling->verdict->fault == FAULT_UNWRITTEN) {
        tell_one_high(telling, one);
        tell_remedy(telling, TR("The kernel is right with a 2-D block, as in dim3(16, 16): %s"), good);
        return true;
    }
    if (block_is_fine && memcmp(shape->grid, enough.grid, sizeof enough.grid) != 0)
        tell_grid(telling, shape, &enough, rounds_down(subject, &used));
    else if (block_is_fine && shape->shared_bytes < enough.shared_bytes)
        tell(telling, "Cause: the launch gives %zu bytes of dynamic shared memory, which is too little.",
             shape->shared_bytes);
    else if (telling->verdict->fault == FAULT_LAUNCH_REFUSED)
        tell_refused(telling);
    else if (block.x == block.y && shape->block[0] != shape->block[1] && !subject->traits.tiled)
        tell(telling, "Cause: it is right with a square %s block, so blockDim.x and blockDim.y may be mixed up.",
             block_text(block).text);
    else
        tell(telling, "Cause: it is written for blocks of %s, and was launched with %s.", block_text(block).text,
             sides_text(shape->block).text);
    tell_remedy(telling, TR("The kernel is right with %s"), block_is_fine ? &covering : good);
    return true;
}

// A host function's launch cannot be changed, but it has been seen.
static bool blame_seen_launch(const Telling *telling, const Case *one) {
    const GemmlabResult *result = &one->sighting.seen.result;
    const Portrait *portrait = &one->sighting.seen.portrait;
    const unsigned *grid = result->shape.grid, *block = result->shape.block;
    if (result->launches != 1 || telling->verdict->fault != FAULT_UNWRITTEN) return false;
    const size_t x = (size_t)grid[0] * block[0], y = (size_t)grid[1] * block[1];
    if (x == 0 || y == 0)
        tell(telling, "Cause: the grid has no blocks. Integer division rounds down, so round the grid up: (size + "
                      "block - 1) / block.");
    else if (is_one_high(telling, &result->shape))
        tell_one_high(telling, one);
    else if (!telling->choice->subject.function->is_kernel && !portrait->wrong &&
             x * y == portrait->written_rows * portrait->written_columns)
        tell(telling, "Cause: the launch has only %zux%zu threads. Make the grid cover the output, rounding it up.", x,
             y);
    else
        return false;
    return true;
}

static bool tell_race(const Telling *telling, Error *error) {
    const Subject *subject = &telling->choice->subject;
    const Case *one = telling->verdict->exhibit;
    if (!subject->on_gpu) {
        tell(telling, "Cause: threads share a variable. Declare counters and sums inside the parallel loop, or make "
                      "them private, or use a reduction.");
        return true;
    }
    bool alone = false;
    if (one && subject->function->is_kernel && !telling->verdict->sanitizer.found && !operation(subject->op)->has_k) {
        // The same launch, with sums no longer than a block.
        const Call call = case_call(telling->choice, one);
        const size_t side = search_shape(subject, &call, PROBE_ONE_BLOCK).n;
        const bool over_rows = problem_product(subject_problem(subject, shape_for(subject->op, 2, 3, 4))).depth == 2;
        const Shape shape = shape_for(subject->op, over_rows ? side : one->shape.m, over_rows ? one->shape.n : side, 0);
        if (!passes(telling, &call, shape, &alone, error)) return false;
        if (alone)
            tell(telling, over_rows ? TR("It is right when one block covers all rows.")
                                    : TR("It is right when one block covers all columns."));
    }
    if (alone || !(subject->traits.static_shared || subject->traits.dynamic_shared))
        tell(telling, "Cause: several threads or blocks write the same element, and the last one wins. Give each "
                      "element to one thread, or zero the output and use atomicAdd.");
    else
        tell(telling, "Cause: look for a missing __syncthreads(). One is needed after shared memory is filled, and "
                      "another before it is filled again.");
    return true;
}

static void tell_transposed(const Telling *telling, Flips flips) {
    const Subject *subject = &telling->choice->subject;
    const Product product = problem_product(subject_problem(subject, shape_for(subject->op, 2, 2, 2)));
    const Operand operands[] = {product.left.operand, product.right.operand, OPERAND_OUT};
    String names = {""};
    for (size_t i = 0; i < COUNT(operands); i++)
        if (flips & SET(i)) string_join(&names, ", ", operation(subject->op)->operands[operands[i]]);
    tell(
        telling,
        "Cause: rows and columns are exchanged in %s. Matrices here are row-major: element (i, j) is at i * width + j.",
        names.text);
}

static void tell_mismatch(const Telling *telling, const Case *one) {
    const Subject *subject = &telling->choice->subject;
    const Observation *seen = &one->sighting.seen;
    const Case *clearest = one;
    // A sum of one or two terms says little of which terms are missing.
    for (const Case *other = one; other < telling->verdict->cases.items + telling->verdict->cases.count; other++)
        if (other->sighting.seen.likeness.terms && (!clearest->sighting.seen.likeness.terms || clearest->shape.n < 8))
            clearest = other;
    const Likeness likeness = clearest->sighting.seen.likeness;
    const size_t depth = problem_product(subject_problem(subject, clearest->shape)).depth;
    if (case_needs_zeros(one))
        tell(telling, "Cause: it adds to what the output already holds, so it is right only if that is zero. Sum into "
                      "a variable that starts at 0, and store that.");
    else if (seen->fails_on_reals)
        tell(telling, "Cause: fractions are lost. Look for an int that should be a float or a double.");
    else if (likeness.terms == 1 && likeness.first_term > 0 && depth > 2)
        tell(telling, "Cause: each element holds only the last term of its sum. Look for = where += is meant.");
    else if (likeness.terms)
        tell(telling,
             "Cause: at size %s each sum has only terms %zu to %zu, of 0 to %zu. Check the bounds of the inner loop.",
             shape_text(clearest->shape).text, likeness.first_term, likeness.first_term + likeness.terms - 1,
             depth - 1);
    else if (telling->verdict->kind != VERDICT_LIMITED)
        tell(telling,
             "No usual mistake explains it. Compare its indices with %s; --show prints the values of a small case.",
             operation(subject->op)->formula);
}

static void tell_code(const Telling *telling, const Case *one) {
    const Subject *subject = &telling->choice->subject;
    switch (telling->verdict->fault) {
    case FAULT_LAUNCH_REFUSED: tell_refused(telling); break;
    case FAULT_TIMEOUT:
        tell(telling, "Cause: look for a loop that never ends. If it is only slow, raise --timeout.");
        break;
    case FAULT_OUT_OF_BOUNDS:
        tell(telling, subject->on_gpu ? TR("Cause: a thread beyond the edge has no bounds check, or an index uses the "
                                           "wrong size. Compare each index with its size before it is used.")
                                      : TR("Cause: a loop runs too far, or an index uses the wrong size. Look for <= "
                                           "where < is meant, and for a last tile that overhangs."));
        break;
    case FAULT_CRASH:
        tell(telling, "Cause: look for a failed assertion, a call of exit, a bad pointer, or a vector load from an "
                      "address that is not aligned.");
        break;
    case FAULT_MODIFIED_INPUT:
        tell(telling, "Cause: it stores into an input. Declare the inputs const, and the compiler will show where.");
        break;
    case FAULT_UNWRITTEN:
        if (subject->function->is_kernel && !subject->traits.block_index) {
            tell(telling,
                 "Cause: it never reads blockIdx, so it covers only one block. Add blockIdx * blockDim to each index.");
            break;
        }
        tell(telling,
             subject->on_gpu
                 ? TR("Cause: no thread stores those elements. Check the bounds test, and the index of the store.")
                 : TR("Cause: the loops never reach those elements. Check their bounds, and what is left over after "
                      "the last whole step."));
        break;
    case FAULT_TRANSPOSED: tell_transposed(telling, one->sighting.seen.likeness.flips); break;
    case FAULT_SWAPPED:
        tell(telling, subject->traits.cublas ? TR("Cause: it computes B·A, because cuBLAS is column-major. For "
                                                  "row-major C = A·B, pass B before A, and n before m.")
                                             : TR("Cause: it computes B·A. The inputs have changed places, or all "
                                                  "three matrices are indexed as column-major."));
        break;
    case FAULT_LOW_PRECISION:
        tell(telling, "Cause: something is held in a narrower type than %s: the sum, a tile, or a library's TF32 mode.",
             word_name(&type_words, subject->type));
        break;
    default: tell_mismatch(telling, one);
    }
}

// The smallest number whose multiples were all right, or 0. Failures that the limits in `excuses` explain don't count.
static size_t common_factor(const Telling *telling, Set excuses) {
    enum { LARGEST = 1024 };
    const Cases *cases = &telling->verdict->cases;
    for (size_t factor = 2; factor <= LARGEST; factor++) {
        size_t right = 0, wrong = 0;
        for (const Case *one = cases->items; one < cases->items + cases->count; one++) {
            const bool divides = shape_is_multiple(one->shape, factor);
            if (!verdict_counts(telling->choice, one) ||
                ((excuses & SET(LIMIT_SQUARE)) && !shape_is_square(one->shape)))
                continue;
            const bool fine = !one->faults || ((excuses & SET(LIMIT_ZEROED)) && case_needs_zeros(one));
            right += divides && fine;
            wrong += divides ? !fine : one->multiple;
        }
        if (right > 1 && wrong == 0) return factor;
    }
    return 0;
}

static void tell_limit(const Telling *telling) {
    const Limit limit = telling->verdict->limit;
    const size_t factor = limit == LIMIT_MULTIPLES ? common_factor(telling, 0) : 0;
    if (limit == LIMIT_SQUARE)
        tell(telling, "It is right at every square size, so one size stands where another should: check each row's "
                      "length, and each bound.");
    else if (factor == 2)
        tell(telling, "It is right at even sizes.");
    else if (factor)
        tell(telling, "It is right at sizes that are multiples of %zu.", factor);
}

// Two limits together make a verdict of `wrong`, and each needs its own fix.
static void tell_two_limits(const Telling *telling) {
    const size_t zeroed = common_factor(telling, SET(LIMIT_ZEROED)), square = common_factor(telling, SET(LIMIT_SQUARE));
    if (telling->pinned->sizes.count || telling->verdict->sanitizer.found || common_factor(telling, 0)) return;
    if (zeroed)
        tell(telling,
             "It is right at multiples of %zu if the output starts as zeros, since it also adds to what that holds.",
             zeroed);
    else if (square)
        tell(telling, "It is right at square sizes that are multiples of %zu.", square);
}

bool tell_cause(const Telling *telling, Error *error) {
    const Verdict *verdict = telling->verdict;
    const Settled *settled = &telling->choice->settled;
    const Subject *subject = &telling->choice->subject;
    const Case *one = verdict->exhibit;
    bool told = false;
    const bool may_be_launch = one && !case_needs_zeros(one) && !one->sighting.seen.right_when_zeroed &&
                               !(verdict->fault == FAULT_RACE && verdict->sanitizer.found);
    if (may_be_launch && !blame_launch(telling, one, &told, error)) return false;
    told = told || (one && blame_seen_launch(telling, one));
    const bool race = !one || verdict->fault == FAULT_RACE; // only the sanitizer finds a fault with no exhibit
    if (!told && race && !tell_race(telling, error)) return false;
    if (!told && !race) tell_code(telling, one);
    (verdict->kind == VERDICT_LIMITED ? tell_limit : tell_two_limits)(telling);
    if (subject->function->is_kernel && settled->score < SCORE_PARTLY && settled->own.scope == OWN_NONE &&
        !subject->program->file->grid)
        tell(telling, "None of the usual launches made it right. If it needs another, give --block and --grid.");
    return true;
}
