#include "bench/user/infer/attempts.h"

#include <string.h>

bool span_multiplies(Span code) {
    for (const Token *token = code.begin; token + 3 < code.end; token++)
        if (tokens_read(token, "] *") && token[2].kind == TOKEN_NAME && token_is(token + 3, "[ . ->")) return true;
    return false;
}

bool text_multiplies(const UserKernel *kernel) {
    FOR_EACH (span, &kernel->needs.spans)
        if (span_multiplies(*span)) return true;
    return false;
}

bool is_named_after_operation(const UserKernel *kernel) {
    const Operation *entry = operation(kernel->op);
    const String name = kernel_name(kernel);
    String hints = stringf("%s", entry->function_hints ? entry->function_hints : "");
    for (char *rest = NULL, *hint = strtok_r(hints.text, " ", &rest); hint; hint = strtok_r(NULL, " ", &rest))
        if (strcasestr(name.text, hint)) return text_multiplies(kernel) == (entry->flops_per_term > 1);
    return false;
}

bool text_attempts_operation(const UserKernel *kernel) {
    return operation(kernel->op)->product ? text_multiplies(kernel) : is_named_after_operation(kernel);
}

bool kernel_attempts_operation(UserKernel *kernel, const Call *call, Score score, bool *attempts, Error *error) {
    *attempts = score.grade >= GRADE_MOSTLY;
    if (*attempts) return true;
    if (!operation(kernel->op)->product)
        return *attempts = score.grade >= GRADE_PARTLY || is_named_after_operation(kernel), true;
    const Shape shape = search_shape(kernel, call, TRIAL_SQUARE);
    RunResult run = {RUN_TOO_LARGE};
    if (score.grade >= GRADE_WRONG && kernel_takes(kernel, call, shape, &(Error){0}) &&
        !kernel_examine(kernel, call, shape, LEVEL_PRODUCT, &run, error))
        return false;
    *attempts = run.ending == RUN_RETURNED && run.seen.wrote ? run.seen.multiplies : text_multiplies(kernel);
    return true;
}
