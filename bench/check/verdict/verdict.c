#include "bench/check/verdict/verdict.h"

static const char *const fault_codes[FAULT_COUNT] = {"launch-refused", "timeout",       "out-of-bounds", "crash",
                                                     "modified-input", "unwritten",     "race",          "transposed",
                                                     "swapped",        "low-precision", "mismatch"};
static const char *const limit_codes[LIMIT_COUNT] = {"square-only", "multiples-only", "needs-zeroed-output"};

// The sanitizer is slow, and shows at a small size all that it would at a large one.
static const double MOST_SANITIZED_FLOPS = 0x1p25;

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

// A race in shared memory may not have shown. It needs more than one tile to happen at all.
static bool look_for_races(EntryPoint *entry, Verdict *verdict, Error *error) {
    UserKernel *kernel = &entry->kernel;
    const InferredCall *inferred = &entry->inferred;
    const Case *first = verdict->cases.items;
    Call call = case_call(entry, first);
    const bool light = problem_flops(kernel_problem(kernel, first->shape)) <= MOST_SANITIZED_FLOPS;
    const bool only_size = inferred->own.scope == OWN_ONE_SIZE && !inferred->guess_passes;
    const Shape shape =
        first->decisive && (light || only_size) ? first->shape : search_shape(kernel, &call, TRIAL_SQUARE);
    call = inferred_call(kernel, inferred, shape, first->block);
    if (!kernel_takes(kernel, &call, shape, &(Error){0})) return true;
    if (!sanitizer_ask(kernel, &call, shape, SANITIZER_RACES, &verdict->sanitizer, error)) return false;
    if (!verdict->sanitizer.found) return true;
    if (verdict->kind != VERDICT_WRONG) verdict->counterexample = NULL;
    verdict->kind = VERDICT_WRONG;
    verdict->fault = FAULT_RACE;
    return true;
}

static bool consult_sanitizer(EntryPoint *entry, Verdict *verdict, Error *error) {
    UserKernel *kernel = &entry->kernel;
    const bool shares = kernel->traits.static_shared || kernel->traits.dynamic_shared;
    if (!kernel->on_gpu) return true;
    if (shares && (verdict->kind != VERDICT_WRONG || verdict->fault >= FAULT_RACE) &&
        !look_for_races(entry, verdict, error))
        return false;
    if (verdict->fault != FAULT_OUT_OF_BOUNDS) return true;
    const Call call = case_call(entry, verdict->counterexample);
    return sanitizer_ask(kernel, &call, verdict->counterexample->shape, SANITIZER_MEMORY, &verdict->sanitizer, error);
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
    return (!verdict->counterexample || diagnose_threads(entry, verdict, error)) &&
           consult_sanitizer(entry, verdict, error);
}

ShortText verdict_text(const Verdict *verdict) {
    if (verdict->kind == VERDICT_CORRECT)
        return short_text("correct%s", verdict->launch_untested ? " (launch-not-tested)" : "");
    if (verdict->kind == VERDICT_LIMITED) return short_text("limited (%s)", limit_codes[verdict->limit]);
    if (verdict->kind == VERDICT_WRONG) return short_text("wrong (%s)", fault_codes[verdict->fault]);
    return short_text(verdict->kind == VERDICT_NO_COMPILE ? "no-compile" : "undetermined");
}
