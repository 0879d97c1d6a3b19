// One thing is settled at a time, each by what the others cannot disturb. On a square size every size is the same
// number, so that is where the output and the launch are found. Sides that differ then tell the sizes apart.
#include "bench/user/infer/infer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 8192, SIDES_COMBINED = 4 };

typedef struct {
    Search search;
    Subject *subject;
    const Filters *pinned;
    Settled *settled;
    bool given_passes; // the launch that the file or the options give
} Settling;

static Block pinned_block(const Settling *work) {
    return work->pinned->blocks.count ? work->pinned->blocks.items[0] : (Block){0};
}

static Call with_first_launch(const Subject *subject, const Call *call) {
    Calls guesses = {0};
    if (subject->function->is_kernel) launches_guess(subject, call, (Block){0}, &guesses);
    const Call first = guesses.count ? guesses.items[0] : *call;
    free(guesses.items);
    return first;
}

// The call with the launch that its file or --grid gives. Returns false if there is none.
static bool with_given_launch(const Settling *work, Call *call, SizeProbe *probe) {
    const Subject *subject = work->subject;
    const OwnLaunch own = subject->function->is_kernel ? own_launch(subject, call) : (OwnLaunch){0};
    *probe = PROBE_SQUARE;
    if (own.scope == OWN_NONE && !subject->program->file->grid) return false;
    if (own.scope != OWN_NONE) call->launch = own.launch;
    if (pinned_block(work).x && subject->program->file->grid) call_set_block(call, pinned_block(work));
    launches_pin(subject, call);
    if (own.scope == OWN_ONE_SIZE && !subject->program->file->grid) *probe = PROBE_OWN;
    return true;
}

static int compare_larger_first(const void *left, const void *right) {
    const Shape a = ((const Call *)left)->fixed, b = ((const Call *)right)->fixed;
    const double more = fmax((double)a.m, 1) * (double)a.n * fmax((double)a.k, 1) -
                        fmax((double)b.m, 1) * (double)b.n * fmax((double)b.k, 1);
    return more != 0 ? (more < 0) - (more > 0) : (a.m < b.m) - (a.m > b.m);
}

static void add_fixed(const Subject *subject, Call call, Shape shape, Calls *calls) {
    const size_t longest = shape.m > shape.n ? shape.m : shape.n;
    call.fixed = shape;
    if (!operation(subject->op)->has_m ||
        (longest * shape.n <= (size_t)LONGEST_SIDE * LONGEST_SIDE && shape.k <= LONGEST_SIDE))
        APPEND(calls, call);
}

// A function with no size among its parameters, or whose arrays have rows of one length, has it among its constants.
static void list_fixed_sizes(const Settling *work, const Call *call, Calls *calls) {
    const Subject *subject = work->subject;
    const Operation *entry = operation(subject->op);
    const size_t *sides = subject->constants.items;
    Shape shape;
    if (work->pinned->sizes.count && operation_shape(subject->op, work->pinned->sizes.items[0], &shape, &(Error){0})) {
        APPEND(calls, *call);
        calls->items[calls->count - 1].fixed = shape;
    }
    const size_t first = calls->count;
    for (size_t i = 0; i < subject->constants.count; i++)
        add_fixed(subject, *call, shape_for(subject->op, sides[i], sides[i], sides[i]), calls);
    const size_t count = subject->named_constants < SIDES_COMBINED ? subject->named_constants : SIDES_COMBINED;
    for (size_t i = 0; entry->has_m && i < count * count * (entry->has_k ? count : 1); i++) {
        shape = shape_for(subject->op, sides[i % count], sides[i / count % count], sides[i / count / count]);
        if (!shape_is_square(shape)) add_fixed(subject, *call, shape, calls);
    }
    // With too few rows it would pass too, since our grid would stop short with them.
    if (calls->count > first) qsort(calls->items + first, calls->count - first, sizeof(Call), compare_larger_first);
}

// Leaves the roles that tie. They differ in the output, the scalars or the fixed size.
static bool settle_operands(Settling *work, Calls *roles, Error *error) {
    const Subject *subject = work->subject;
    Calls tried = {0};
    for (size_t i = 0; i < roles->count; i++) {
        const Call call = roles->items[i];
        if (call_mentions(&call, &subject->program->defines, "m n k") && !subject->has_fixed_rows)
            APPEND(&tried, call);
        else
            list_fixed_sizes(work, &call, &tried);
    }
    for (size_t i = 0; i < tried.count; i++) tried.items[i] = with_first_launch(subject, &tried.items[i]);
    free(roles->items);
    *roles = tried;
    if (tried.count == 0)
        return fail(error, EXIT_USAGE,
                    "`%s` takes no size, and has none among its constants: give --size, or --define N=n",
                    subject_name(subject).text);
    Score score = 0;
    return tried.count == 1 || search_keep_best(&work->search, roles, PROBE_SQUARE, true, &score, error);
}

static bool try_given(Settling *work, Calls *roles, Block *block, Error *error) {
    for (size_t i = 0; i < roles->count && !work->given_passes; i++) {
        Call call = roles->items[i];
        SizeProbe probe = PROBE_SQUARE;
        Score score = 0;
        if (!with_given_launch(work, &call, &probe)) break;
        if (!search_score(&work->search, &call, probe, &score, error)) return false;
        work->settled->score = fmax(work->settled->score, score);
        if (score < SCORE_PASSED) continue;
        work->given_passes = true;
        *block = call_block(&call);
        roles->items[0] = roles->items[i];
        roles->count = 1;
    }
    return true;
}

// The usual launches are tried even beside a given one: they serve at other sizes, and show whose fault a failure is.
static bool settle_launch(Settling *work, Calls *roles, Calls *best, Error *error) {
    const Subject *subject = work->subject;
    Block block = {0};
    Score score = 0, small_score = 0;
    if (!try_given(work, roles, &block, error)) return false;
    for (size_t i = 0; i < roles->count; i++) {
        if (!subject->function->is_kernel) APPEND(best, roles->items[i]);
        if (subject->function->is_kernel) launches_guess(subject, &roles->items[i], block, best);
        if (subject->function->is_kernel && pinned_block(work).x)
            launches_guess(subject, &roles->items[i], pinned_block(work), best);
    }
    Calls small = {0};
    for (size_t i = 0; i < best->count; i++) APPEND(&small, best->items[i]);
    bool ok = search_keep_best(&work->search, best, PROBE_SQUARE, true, &score, error);
    if (ok && score < SCORE_PARTLY && subject->function->is_kernel && !work->given_passes)
        ok = search_keep_best(&work->search, &small, PROBE_ONE_BLOCK, true, &small_score, error);
    if (ok && small_score == SCORE_PASSED) {
        const Calls beaten = *best;
        *best = small, small = beaten;
    }
    free(small.items);
    if (best->count) work->settled->call = best->items[0];
    work->settled->guess_passes = score == SCORE_PASSED;
    work->settled->score = fmax(work->settled->score, small_score == SCORE_PASSED ? SCORE_PARTLY : score);
    return ok;
}

// With a kernel that only its own launch suits, that launch must serve to tell the sizes apart.
static bool settle_sizes_by_given(Settling *work, Calls *guesses, Score *best, Error *error) {
    *best = SCORE_FAILED;
    Call chosen = guesses->items[0];
    for (size_t i = 0; i < guesses->count && *best < SCORE_PASSED; i++) {
        Call call = guesses->items[i];
        SizeProbe probe = PROBE_SQUARE;
        Score score = 0;
        if (!with_given_launch(work, &call, &probe)) break;
        if (!search_score(&work->search, &call, probe == PROBE_OWN ? probe : PROBE_WIDE, &score, error)) return false;
        if (score > *best) *best = score, chosen = guesses->items[i];
    }
    if (*best == SCORE_PASSED) work->settled->call = chosen, work->settled->score = SCORE_PASSED;
    return true;
}

static bool settle_sizes(Settling *work, Error *error) {
    const Subject *subject = work->subject;
    Settled *settled = work->settled;
    Calls roles = {0}, guesses = {0};
    roles_size_guesses(subject, &settled->call, &roles);
    if (roles.count == 0) APPEND(&roles, settled->call);
    const bool told_m =
        roles.count > 1 || call_mentions(&settled->call, &subject->program->defines, "m") || settled->call.fixed.n;
    const bool mirrors = subject->function->is_kernel && operation(subject->op)->has_m && told_m;
    for (size_t i = 0; i < roles.count; i++) {
        APPEND(&guesses, roles.items[i]);
        if (mirrors) APPEND(&guesses, launches_mirror(roles.items[i]));
    }
    Score score = 0;
    bool ok = true;
    for (SizeProbe probe = PROBE_WIDE; ok && probe <= PROBE_RAGGED && guesses.count > 1; probe++)
        ok = search_keep_best(&work->search, &guesses, probe, false, &score, error);
    if (guesses.count) settled->call = told_m ? guesses.items[0] : launches_square(guesses.items[0]);
    if (ok && !settled->guess_passes && roles.count > 1) ok = settle_sizes_by_given(work, &roles, &score, error);
    settled->sizes_settled = settled->score == SCORE_PASSED;
    free(roles.items);
    free(guesses.items);
    return ok;
}

// A generous guess at dynamic shared memory would lower the kernel's occupancy, and its speed with it.
static bool settle_shared(Settling *work, Error *error) {
    Call call = work->settled->call;
    const Subject *subject = work->subject;
    if (!subject->traits.dynamic_shared || !subject->function->is_kernel || subject->program->file->shared ||
        !work->settled->guess_passes)
        return true;
    Score score = 0;
    call.launch.shared = launches_two_tiles(subject);
    if (!search_score(&work->search, &call, PROBE_LARGE, &score, error)) return false;
    if (score == SCORE_PASSED) work->settled->call = call;
    return true;
}

// Two choices of the output that do equally well, and both write to it.
static bool outputs_tie(const Subject *subject, const Calls *best, Score score) {
    bool tie = false;
    for (size_t c = 1; c < best->count && score >= SCORE_WROTE && score < SCORE_PASSED; c++)
        for (size_t i = 0; i < subject->slots; i++)
            tie = tie || (role_operand(subject->op, best->items[0].roles[i].text) == OPERAND_OUT) !=
                             (role_operand(subject->op, best->items[c].roles[i].text) == OPERAND_OUT);
    return tie;
}

static bool settle_call(Settling *work, Error *error) {
    Subject *subject = work->subject;
    Calls roles = {0}, best = {0};
    *work->settled = (Settled){.score = SCORE_FAILED};
    work->given_passes = false;
    bool ok = roles_first_guesses(subject, &roles, error) && settle_operands(work, &roles, error) &&
              settle_launch(work, &roles, &best, error);
    if (ok && outputs_tie(subject, &best, work->settled->score))
        ok =
            fail(error, EXIT_USAGE,
                 "`%s` writes to more than one of its operands, and none is right: say which is the output with --args",
                 subject_name(subject).text);
    free(roles.items);
    free(best.items);
    return ok && settle_sizes(work, error) && settle_shared(work, error);
}

// A host function that does its own copying in a way that we did not notice.
static bool try_host_pointers(Settling *work, Error *error) {
    Subject *subject = work->subject;
    if (subject->function->is_kernel || subject->host_pointers || work->settled->score >= SCORE_PARTLY) return true;
    const Settled before = *work->settled;
    subject->host_pointers = true;
    work->search.misfortunes = 0;
    const bool ok = settle_call(work, error);
    subject->host_pointers = ok && work->settled->score == SCORE_PASSED;
    if (!subject->host_pointers) *work->settled = before;
    return ok;
}

// A function that gets nothing right may have been taken for the wrong operation.
static bool rule_out_other_ops(Settling work, Error *error) {
    Subject *subject = work.subject;
    const Op asked = subject->op;
    Settled other = {0};
    work.settled = &other;
    work.pinned = &(Filters){0};
    for (subject->op = OP_GEMM; subject->op < OP_COUNT; subject->op++) {
        Error ignored = {.language = error->language};
        if (subject->op != asked && (operation(subject->op)->types & SET(subject->type)) &&
            settle_call(&work, &ignored) && other.score == SCORE_PASSED)
            break;
    }
    const Op found = subject->op;
    subject->op = asked;
    return found == OP_COUNT || fail(error, EXIT_USAGE, "`%s` computes %s: add --op %s", subject_name(subject).text,
                                     operation(found)->formula, word_name(&op_words, found));
}

// Inputs are never exchanged to get a pass. But where they differ in shape, we may have misread their names.
static bool rule_out_exchange(Settling *work, Error *error) {
    const Subject *subject = work->subject;
    if (subject->program->file->args || operation(subject->op)->has_k || operation(subject->op)->first_is_scalar)
        return true;
    Call call = roles_exchange_inputs(subject, work->settled->call);
    for (size_t i = 0; i < subject->slots; i++)
        if (strcmp(call.roles[i].text, "m") == 0) call.roles[i] = (String){"n"};
    Score score = 0;
    if (!search_score(&work->search, &call, PROBE_SQUARE, &score, error)) return false;
    if (score < SCORE_PASSED) return true;
    *work->settled = (Settled){call, .score = score, .guess_passes = true};
    if (!settle_sizes(work, error)) return false;
    char *roles = roles_text(subject, &work->settled->call);
    error_set(error, EXIT_USAGE, "the inputs of `%s` seem to come in the other order: if so, give --args %s",
              subject_name(subject).text, roles);
    free(roles);
    return false;
}

// An unusual kernel may need a launch that we did not guess. If ours covers the output exactly, the fault is its own.
static bool rule_out_other_launches(Subject *subject, const Settled *settled, Error *error) {
    const Shape shape = search_shape(subject, &settled->call, PROBE_SQUARE);
    if (settled->score == SCORE_PASSED || !launches_are_unusual(subject, &settled->call)) return true;
    Sighting sighting = {0};
    if (subject_takes(subject, &settled->call, shape, &(Error){0}) &&
        !subject_examine(subject, &settled->call, shape, DEPTH_GLANCE, &sighting, error))
        return false;
    const bool covers = sighting.seen.share_written > SCORE_MOSTLY && !sighting.seen.guards_hit;
    return (!subject->traits.third_axis && (covers || settled->score >= SCORE_MOSTLY)) ||
           fail(error, EXIT_USAGE, "none of the usual launches suits `%s`: give its --block and --grid",
                subject_name(subject).text);
}

bool settle(Subject *subject, const Filters *pinned, Settled *settled, Error *error) {
    Settling work = {{subject}, subject, pinned, settled};
    if (!(operation(subject->op)->types & SET(subject->type)))
        return fail(error, EXIT_USAGE, "`%s` works in %s, and %s is for %s only: change the type, or --op",
                    subject_name(subject).text, word_name(&type_words, subject->type),
                    word_name(&op_words, subject->op),
                    words_join(&type_words, operation(subject->op)->types, ", ").text);
    const bool ok = settle_call(&work, error) && try_host_pointers(&work, error);
    if (subject->program->rig->supervisor->interrupted_by || subject->program->messages) return false;
    const bool clueless = !ok || settled->score < SCORE_PARTLY;
    if (clueless && !pinned->ops && !subject->program->file->args && !rule_out_other_ops(work, error)) return false;
    if (!ok || (clueless && !rule_out_exchange(&work, error))) return false;
    if (!subject->function->is_kernel) return true;
    settled->own = own_launch(subject, &settled->call);
    const bool guessed = settled->own.scope == OWN_NONE && !subject->program->file->grid && !pinned->blocks.count;
    return !guessed || rule_out_other_launches(subject, settled, error);
}

bool settled_uses_own(const Subject *subject, const Settled *settled, Shape shape, Block block) {
    const OwnLaunch *own = &settled->own;
    return !block.x && !subject->program->file->grid &&
           (own->scope == OWN_ANY_SIZE || (own->scope == OWN_SQUARES && shape_is_square(shape)) ||
            (own->scope == OWN_ONE_SIZE && shape_equal(shape, own->size)));
}

Call settled_call(const Subject *subject, const Settled *settled, Shape shape, Block block) {
    Call call = settled->call;
    const OwnLaunch *own = &settled->own;
    if (!subject->function->is_kernel) return call;
    if (settled_uses_own(subject, settled, shape, block) ||
        (own->scope != OWN_NONE && !block.x && subject->program->file->grid))
        call.launch = own->launch;
    if (block.x) call_set_block(&call, block);
    launches_pin(subject, &call);
    return call;
}
