#include "bench/user/infer/multiplies.h"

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

bool kernel_multiplies(UserKernel *kernel, const InferredCall *inferred, bool *multiplies, Error *error) {
    *multiplies = inferred->score.grade >= GRADE_MOSTLY;
    if (*multiplies) return true;
    const Shape shape = search_shape(kernel, &inferred->call, TRIAL_SQUARE);
    RunResult run = {RUN_TOO_LARGE};
    if (inferred->score.grade >= GRADE_WRONG && kernel_takes(kernel, &inferred->call, shape, &(Error){0}) &&
        !kernel_examine(kernel, &inferred->call, shape, LEVEL_PRODUCT, &run, error))
        return false;
    *multiplies = run.ending == RUN_RETURNED && run.seen.wrote ? run.seen.multiplies : text_multiplies(kernel);
    return true;
}
