#include "bench/user/infer/infer.h"

#include "bench/user/infer/invented.h"
#include "bench/user/infer/rule_out.h"

// A host function may do its own copying in a way that the scanner missed, so host pointers are tried too.
static bool try_host_pointers(Inference *work, Error *error) {
    UserKernel *kernel = work->kernel;
    if (kernel->function->is_global || kernel->host_pointers || work->inferred->score.grade >= GRADE_PARTLY)
        return true;
    const InferredCall before = *work->inferred;
    kernel->host_pointers = true;
    work->search.crash_count = 0;
    const bool ok = infer_arguments(work, error);
    kernel->host_pointers = ok && work->inferred->score.grade == GRADE_PASSED;
    if (!kernel->host_pointers) *work->inferred = before;
    return ok;
}

// Any function of two arrays can be called in place, so only its results or the user can say that it is meant to be.
static bool is_only_guessed_in_place(const UserKernel *kernel, const Call *call) {
    return call_is_in_place(kernel->op, call) && !kernel->file->args && !kernel->file->entry;
}

bool infer_call(UserKernel *kernel, const Filters *pinned, InferredCall *inferred, Error *error) {
    Inference work = {{kernel}, kernel, pinned, inferred};
    if (!(checked_types(kernel->op) & SET(kernel->type)))
        return fail(error, EXIT_USAGE, "`%s` works in %s, and %s is for %s only: change the type, or --op",
                    kernel_name(kernel).text, word_name(&type_words, kernel->type), word_name(&op_words, kernel->op),
                    words_join(&type_words, checked_types(kernel->op), ", ").text);
    bool ok = true;
    do {
        work.search.crash_count = 0;
        ok = infer_arguments(&work, error) && try_host_pointers(&work, error);
    } while (ok && inferred->score.grade < GRADE_PASSED && invented_try_next(kernel));
    if (context_interrupted(kernel->context) || kernel->program->messages) return false;
    const bool nothing_right = !ok || inferred->score.grade < GRADE_PARTLY;
    if (nothing_right && is_only_guessed_in_place(kernel, &inferred->call)) {
        *inferred = (InferredCall){0};
        return fail(error, EXIT_USAGE,
                    "`%s` does not add one of its two arrays to the other: if it should, give --op add --entry %s",
                    kernel_name(kernel).text, kernel_name(kernel).text);
    }
    inferred->other_operation =
        nothing_right && !pinned->ops && !kernel->file->args ? find_other_operation(work, error->language) : OP_NONE;
    if (inferred->other_operation)
        return fail(error, EXIT_USAGE, "`%s` computes %s: add --op %s", kernel_name(kernel).text,
                    operation(inferred->other_operation)->formula, word_name(&op_words, inferred->other_operation));
    if (!ok || (nothing_right && !rule_out_exchange(&work, error))) return false;
    if (inferred->score.grade < GRADE_PASSED && !invented_rule_out(kernel, &inferred->call, error)) return false;
    if (!kernel->function->is_global) return true;
    inferred->own = own_launch(kernel, &inferred->call);
    const bool guessed = inferred->own.scope == OWN_NONE && !kernel->file->grid && !pinned->blocks.count;
    return !guessed || (find_oversized_tile(kernel, inferred, error) &&
                        (inferred->tile_is_oversized || rule_out_other_launches(kernel, inferred, error)));
}
