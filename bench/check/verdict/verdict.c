#include "bench/check/verdict/verdict.h"

static const char *const fault_codes[FAULT_COUNT] = {"launch-refused", "timeout",       "out-of-bounds", "crash",
                                                     "modified-input", "unwritten",     "race",          "transposed",
                                                     "swapped",        "low-precision", "mismatch"};
static const char *const limit_codes[LIMIT_COUNT] = {"square-only", "multiples-only", "needs-zeroed-output"};

bool verdict_counts(const EntryPoint *entry, const Case *one) {
    const UserKernel *kernel = &entry->kernel;
    const bool fixed = kernel->traits.tiled && !defines_mention(&kernel->program->defines, "block");
    return one->tried && !(one->neighbour && fixed);
}

static Set classes_of(const Case *one) {
    return (shape_is_square(one->shape) ? SET(LIMIT_SQUARE) : 0) | (one->multiple ? SET(LIMIT_MULTIPLES) : 0) |
           SET(LIMIT_ZEROED);
}

// The limits that a failing case disproves.
static Set ruled_out(const Case *one) {
    const Set sizes = one->decisive ? SET(LIMIT_SQUARE) | SET(LIMIT_MULTIPLES) : classes_of(one) & ~SET(LIMIT_ZEROED);
    return sizes | (case_needs_zeros(one) ? 0 : SET(LIMIT_ZEROED));
}

// Each crash or hang costs seconds, so after the first, only the cases that could still make it `limited` are tried.
static bool try_cases(EntryPoint *entry, Verdict *verdict, Set *limits, Error *error) {
    bool fatal = false, failed = false;
    Set witnessed = 0;
    FOR_EACH (one, &verdict->cases) {
        if ((fatal && !(classes_of(one) & *limits)) || (one->neighbour && failed && !*limits)) continue;
        if (!case_try(entry, one, error)) return false;
        if (!verdict_counts(entry, one)) continue;
        witnessed |= classes_of(one);
        if (one->faults) *limits &= ~ruled_out(one);
        failed = failed || one->faults;
        fatal = fatal || one->run.ending != RUN_RETURNED;
    }
    *limits &= witnessed;
    return true;
}

static void find_fault(const EntryPoint *entry, Verdict *verdict) {
    verdict->fault = FAULT_COUNT;
    FOR_EACH (one, &verdict->cases) {
        if (!verdict_counts(entry, one) || !one->faults) continue;
        const Fault fault = (Fault)__builtin_ctz(one->faults);
        // A case that is wrong even with a zeroed output shows a mismatch better than one that only needs zeros.
        const Case *counterexample = verdict->counterexample;
        const bool clearer = fault == verdict->fault && case_needs_zeros(counterexample) && !case_needs_zeros(one);
        if (fault < verdict->fault || clearer) verdict->fault = fault, verdict->counterexample = one;
    }
}

// OpenMP threads that share a loop's counter skip elements and overrun arrays, but that is still a race.
static bool diagnose_threads(EntryPoint *entry, Verdict *verdict, Error *error) {
    const Case *varying = NULL;
    for (size_t i = verdict->cases.count; i-- > 0;)
        if (verdict->cases.items[i].faults & SET(FAULT_RACE)) varying = &verdict->cases.items[i];
    if (!varying || !entry->kernel.traits.openmp || entry->kernel.on_gpu) return true;
    Case alone = *verdict->counterexample;
    entry->kernel.one_thread = true;
    const bool ok = case_try(entry, &alone, error);
    entry->kernel.one_thread = false;
    if (!ok || (alone.faults && !case_needs_zeros(&alone))) return ok;
    verdict->kind = VERDICT_WRONG;
    verdict->fault = FAULT_RACE;
    verdict->counterexample = varying;
    return true;
}

bool verdict_reach(EntryPoint *entry, const Filters *pinned, Verdict *verdict, Error *error) {
    const UserKernel *kernel = &entry->kernel;
    *verdict = (Verdict){0};
    Set limits = pinned->sizes.count ? 0 : SET(LIMIT_COUNT) - 1;
    if (!cases_list(entry, pinned, &verdict->cases, error) || !try_cases(entry, verdict, &limits, error)) return false;
    find_fault(entry, verdict);
    verdict->kind = !verdict->counterexample ? VERDICT_CORRECT : limits ? VERDICT_LIMITED : VERDICT_WRONG;
    if (limits) verdict->limit = (Limit)__builtin_ctz(limits);
    verdict->launch_untested =
        kernel->site.scope.at && entry->inferred.own.scope == OWN_NONE && !pinned->blocks.count && !kernel->file->grid;
    return !verdict->counterexample || diagnose_threads(entry, verdict, error);
}

ShortText verdict_text(const Verdict *verdict) {
    if (verdict->kind == VERDICT_CORRECT)
        return short_text("correct%s", verdict->launch_untested ? " (launch-not-tested)" : "");
    if (verdict->kind == VERDICT_LIMITED) return short_text("limited (%s)", limit_codes[verdict->limit]);
    if (verdict->kind == VERDICT_WRONG) return short_text("wrong (%s)", fault_codes[verdict->fault]);
    return short_text(verdict->kind == VERDICT_NO_COMPILE ? "no-compile" : "undetermined");
}
