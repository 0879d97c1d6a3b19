#include "bench/check/verdict/verdict.h"

static const char *const fault_codes[FAULT_COUNT] = {"launch-refused", "timeout",       "out-of-bounds", "crash",
                                                     "modified-input", "unwritten",     "race",          "transposed",
                                                     "swapped",        "low-precision", "mismatch",      "host-code"};
static const char *const limit_codes[LIMIT_COUNT] = {"square-only", "multiples-only", "small-only",
                                                     "needs-zeroed-output"};

bool verdict_allows_multiple(const Verdict *verdict, Shape shape) {
    if (verdict->powers_of_two) return is_power_of_two(shape.m) && is_power_of_two(shape.n) && is_power_of_two(shape.k);
    return !verdict->factor || shape_is_multiple(shape, verdict->factor);
}

String verdict_text(const Verdict *verdict) {
    String limits = {""};
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        string_join(&limits, ", ", verdict->limits & SET(limit) ? limit_codes[limit] : "");
    if (verdict->kind == VERDICT_CORRECT)
        return stringf("correct%s", verdict->launch_untested ? " (launch-not-tested)" : "");
    if (verdict->kind == VERDICT_LIMITED) return stringf("limited (%s)", limits.text);
    const ScriptFinding *found = verdict->fault == FAULT_HOST_CODE ? verdict->host_faults.items[0].finding : NULL;
    const bool is_refused = found && script_finding_is_refusal(found->kind);
    if (verdict->kind == VERDICT_WRONG)
        return stringf("wrong (%s)", fault_codes[is_refused ? FAULT_LAUNCH_REFUSED : verdict->fault]);
    return stringf(verdict->kind == VERDICT_NO_COMPILE ? "no-compile" : "undetermined");
}

bool verdict_covers(const Verdict *verdict, Shape shape) {
    bool is_witnessed = !(verdict->limits & SET(LIMIT_SMALL));
    FOR_EACH (one, &verdict->cases) is_witnessed |= one->tried && !case_fails(one) && shape_reaches(one->shape, shape);
    return is_witnessed && verdict_allows_multiple(verdict, shape) &&
           (shape_is_square(shape) || !(verdict->limits & SET(LIMIT_SQUARE)));
}

bool verdict_needs_zeros(const Verdict *verdict) {
    FOR_EACH (one, &verdict->cases)
        if (one->adds_by_custom) return true;
    return verdict->limits & SET(LIMIT_ZEROED);
}

bool verdict_sums_in_place(const Verdict *verdict) {
    FOR_EACH (one, &verdict->cases)
        if (one->tried && one->run.sums_in_place) return true;
    return false;
}

// If the simulator has not run it, this is read from the text.
bool verdict_uses_library(const UserKernel *kernel, const Verdict *verdict) {
    FOR_EACH (one, &verdict->cases)
        if (one->run.seen.simulated.library_calls || one->run.seen.simulated.launches)
            return one->run.seen.simulated.library_calls;
    return kernel->traits.cublas && !kernel->traits.launches;
}

void verdict_free(Verdict *verdict) {
    free(verdict->cases.items);
    free(verdict->host_faults.items);
}
