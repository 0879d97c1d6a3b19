#include "bench/check/verdict.h"

static const char *const fault_codes[FAULT_COUNT] = {"launch-refused", "timeout",       "out-of-bounds", "crash",
                                                     "modified-input", "unwritten",     "race",          "transposed",
                                                     "swapped",        "low-precision", "mismatch"};
static const char *const limit_codes[LIMIT_COUNT] = {"square-only", "multiples-only", "needs-zeroed-output"};

// The sanitizer is slow, and shows at a small size all that it would at a large one.
static const double MOST_SANITIZED_FLOPS = 0x1p25;

bool verdict_counts(const Choice *choice, const Case *one) {
    const Subject *subject = &choice->subject;
    const bool fixed = subject->traits.tiled && !defines_mention(&subject->program->defines, "block");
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

// After a crash or a hang, each more would cost seconds. So only the cases that can still save a limit are tried.
static bool try_cases(Choice *choice, Verdict *verdict, Set *limits, Error *error) {
    bool fatal = false, failed = false;
    Set witnessed = 0;
    for (Case *one = verdict->cases.items; one < verdict->cases.items + verdict->cases.count; one++) {
        if ((fatal && !(classes_of(one) & *limits)) || (one->neighbour && failed && !*limits)) continue;
        if (!case_try(choice, one, error)) return false;
        if (!verdict_counts(choice, one)) continue;
        witnessed |= classes_of(one);
        if (one->faults) *limits &= ~ruled_out(one);
        failed = failed || one->faults;
        fatal = fatal || one->sighting.ending != ENDING_RETURNED;
    }
    *limits &= witnessed;
    return true;
}

static void find_fault(const Choice *choice, Verdict *verdict) {
    verdict->fault = FAULT_COUNT;
    for (const Case *one = verdict->cases.items; one < verdict->cases.items + verdict->cases.count; one++) {
        if (!verdict_counts(choice, one) || !one->faults) continue;
        const Fault fault = (Fault)__builtin_ctz(one->faults);
        // Needing zeros is the least of mismatches.
        const Case *exhibit = verdict->exhibit;
        const bool clearer = fault == verdict->fault && case_needs_zeros(exhibit) && !case_needs_zeros(one);
        if (fault < verdict->fault || clearer) verdict->fault = fault, verdict->exhibit = one;
    }
}

// OpenMP threads that share a loop's counter skip elements and overrun arrays, but that is still a race.
static bool blame_threads(Choice *choice, Verdict *verdict, Error *error) {
    const Case *varying = NULL;
    for (size_t i = verdict->cases.count; i-- > 0;)
        if (verdict->cases.items[i].faults & SET(FAULT_RACE)) varying = &verdict->cases.items[i];
    if (!varying || !choice->subject.traits.openmp || choice->subject.on_gpu) return true;
    Case alone = *verdict->exhibit;
    choice->subject.one_thread = true;
    const bool ok = case_try(choice, &alone, error);
    choice->subject.one_thread = false;
    if (!ok || (alone.faults && !case_needs_zeros(&alone))) return ok;
    verdict->kind = VERDICT_WRONG;
    verdict->fault = FAULT_RACE;
    verdict->exhibit = varying;
    return true;
}

// A race in shared memory may not have shown. It needs more than one tile to happen at all.
static bool look_for_races(Choice *choice, Verdict *verdict, Error *error) {
    Subject *subject = &choice->subject;
    const Settled *settled = &choice->settled;
    const Case *first = verdict->cases.items;
    Call call = case_call(choice, first);
    const bool light = problem_flops(subject_problem(subject, first->shape)) <= MOST_SANITIZED_FLOPS;
    const bool only_size = settled->own.scope == OWN_ONE_SIZE && !settled->guess_passes;
    const Shape shape =
        first->decisive && (light || only_size) ? first->shape : search_shape(subject, &call, PROBE_SQUARE);
    call = settled_call(subject, settled, shape, first->block);
    if (!subject_takes(subject, &call, shape, &(Error){0})) return true;
    if (!sanitizer_ask(subject, &call, shape, SANITIZER_RACES, &verdict->sanitizer, error)) return false;
    if (!verdict->sanitizer.found) return true;
    if (verdict->kind != VERDICT_WRONG) verdict->exhibit = NULL;
    verdict->kind = VERDICT_WRONG;
    verdict->fault = FAULT_RACE;
    return true;
}

static bool consult_sanitizer(Choice *choice, Verdict *verdict, Error *error) {
    Subject *subject = &choice->subject;
    const bool shares = subject->traits.static_shared || subject->traits.dynamic_shared;
    if (!subject->on_gpu) return true;
    if (shares && (verdict->kind != VERDICT_WRONG || verdict->fault >= FAULT_RACE) &&
        !look_for_races(choice, verdict, error))
        return false;
    if (verdict->fault != FAULT_OUT_OF_BOUNDS) return true;
    const Call call = case_call(choice, verdict->exhibit);
    return sanitizer_ask(subject, &call, verdict->exhibit->shape, SANITIZER_MEMORY, &verdict->sanitizer, error);
}

bool verdict_reach(Choice *choice, const Filters *pinned, Verdict *verdict, Error *error) {
    const Subject *subject = &choice->subject;
    *verdict = (Verdict){0};
    Set limits = pinned->sizes.count ? 0 : SET(LIMIT_COUNT) - 1;
    if (!cases_list(choice, pinned, &verdict->cases, error) || !try_cases(choice, verdict, &limits, error))
        return false;
    find_fault(choice, verdict);
    verdict->kind = !verdict->exhibit ? VERDICT_CORRECT : limits ? VERDICT_LIMITED : VERDICT_WRONG;
    if (limits) verdict->limit = (Limit)__builtin_ctz(limits);
    verdict->launch_untested = subject->site.context.at && choice->settled.own.scope == OWN_NONE &&
                               !pinned->blocks.count && !subject->program->file->grid;
    return (!verdict->exhibit || blame_threads(choice, verdict, error)) && consult_sanitizer(choice, verdict, error);
}

ShortText verdict_text(const Verdict *verdict) {
    ShortText text = {""};
    if (verdict->kind == VERDICT_CORRECT)
        append_text(text.text, sizeof text.text, "correct%s", verdict->launch_untested ? " (launch-not-tested)" : "");
    else if (verdict->kind == VERDICT_LIMITED)
        append_text(text.text, sizeof text.text, "limited (%s)", limit_codes[verdict->limit]);
    else
        append_text(text.text, sizeof text.text, "wrong (%s)", fault_codes[verdict->fault]);
    return text;
}
