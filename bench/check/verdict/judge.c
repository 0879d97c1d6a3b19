#include "bench/check/verdict/judge.h"

#include <string.h>

#include "bench/check/verdict/limits.h"
#include "bench/user/host_calls.h"
#include "bench/user/infer/invented.h"

// Past this, a function that has been wrong at every size at home is not tried further.
static const double SMALL_FLOPS = 0x1p20;

static const double ALL_BLOCKS_FLOPS = 0x1p26;

// A hang costs seconds, and a crash a new worker. So after one hang or two crashes, cases like those are left out.
static bool is_worth_trying(const UserKernel *kernel, const Cases *cases, const Case *one) {
    size_t losses = 0, right_at_home = 0, wrong_at_home = 0;
    for (const Case *earlier = cases->items; earlier < one; earlier++) {
        const bool is_square = shape_is_square(earlier->shape);
        if (!earlier->tried && earlier->run.ending == RUN_TIMED_OUT && !one->neighbour && !one->strides)
            return one->decisive;
        if (!earlier->tried || earlier->neighbour || earlier->strides) continue;
        if ((is_square || !shape_is_square(one->shape)) && (earlier->multiple || !one->multiple))
            losses += earlier->run.ending == RUN_TIMED_OUT ? 2 : earlier->run.ending != RUN_RETURNED;
        if (is_square && earlier->multiple) *(case_fails(earlier) ? &wrong_at_home : &right_at_home) += 1;
    }
    const bool is_small =
        problem_work(kernel_problem(kernel, one->shape)) <= SMALL_FLOPS && !one->neighbour && !one->strides;
    return one->decisive || (losses < 2 && (is_small || right_at_home > 0 || wrong_at_home < 2));
}

double verdict_forecast(const UserKernel *kernel, const Verdict *verdict, Shape shape) {
    double most_flops = 0, seconds = 0;
    FOR_EACH (one, &verdict->cases) {
        const double flops = problem_work(kernel_problem(kernel, one->shape));
        if (one->tried && !one->strides && one->run.seen.seconds > 0 && flops > most_flops)
            most_flops = flops, seconds = one->run.seen.seconds;
    }
    // The time of a tiny case is all overhead.
    return most_flops < SMALL_FLOPS ? 0 : seconds * problem_work(kernel_problem(kernel, shape)) / most_flops;
}

// A sample of blocks cannot show elements that are never written, so the first multiple runs whole if that is cheap.
static bool try_cases(EntryPoint *entry, const Filters *pinned, Verdict *verdict, Error *error) {
    bool has_run_all = false;
    FOR_EACH (one, &verdict->cases) {
        one->runs_all_blocks = !has_run_all && one->multiple &&
                               problem_work(kernel_problem(&entry->kernel, one->shape)) <= ALL_BLOCKS_FLOPS;
        has_run_all |= one->runs_all_blocks;
        one->forecast = verdict_forecast(&entry->kernel, verdict, one->shape);
        if (is_worth_trying(&entry->kernel, &verdict->cases, one) && !case_try(entry, one, error)) return false;
    }
    Case large;
    if (!pinned->sizes.count && cases_find_stack_limit(entry, &verdict->cases, &large)) {
        if (!case_try(entry, &large, error)) return false;
        APPEND(&verdict->cases, large);
    }
    FOR_EACH (one, &verdict->cases)
        if (one->tried) return true;
    return fail(error, EXIT_USAGE,
                "`%s` is too large to simulate at every size tried: give a smaller --size, or use a GPU",
                kernel_name(&entry->kernel).text);
}

static bool find_limits(EntryPoint *entry, const Filters *pinned, Verdict *verdict, Error *error) {
    enum { MOST_ROUNDS = 5 };
    const UserKernel *kernel = &entry->kernel;
    limits_find(entry, verdict);
    for (int round = 0; round < MOST_ROUNDS && !pinned->sizes.count; round++) {
        const size_t side = limits_side_to_confirm(entry, verdict);
        Case one = {kernel_square(kernel, &entry->inferred.call, side), verdict->cases.items[0].block,
                    .multiple = true};
        if (!side || !cases_can_launch(entry, one.shape, one.block)) break;
        one.forecast = verdict_forecast(kernel, verdict, one.shape);
        if (!case_try(entry, &one, error)) return false;
        APPEND(&verdict->cases, one);
        limits_find(entry, verdict);
    }
    return true;
}

static void decide(const Filters *pinned, Verdict *verdict) {
    static const Departure departures[LIMIT_COUNT] = {DEPARTURE_OBLONG, DEPARTURE_RAGGED, DEPARTURE_LARGE,
                                                      DEPARTURE_FILLED};
    const Case *const *failures = verdict->failures;
    for (Departure departure = DEPARTURE_COUNT; departure-- > 0;)
        if (failures[departure]) verdict->counterexample = failures[departure];
    if (!verdict->counterexample) return;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) verdict->limits |= failures[departures[limit]] ? SET(limit) : 0;
    const bool is_unexcused = failures[DEPARTURE_RAGGED] && !verdict->factor && !verdict->powers_of_two;
    const bool is_wrong = pinned->sizes.count || failures[DEPARTURE_NONE] || failures[DEPARTURE_GRID] ||
                          failures[DEPARTURE_BLOCK] || is_unexcused;
    verdict->kind = is_wrong ? VERDICT_WRONG : VERDICT_LIMITED;
    verdict->fault = (Fault)__builtin_ctz(verdict->counterexample->faults);
}

// OpenMP threads that share a loop's counter skip elements and overrun arrays, but that is still a race.
static bool check_openmp_race(EntryPoint *entry, Verdict *verdict, Error *error) {
    const Case *varying = NULL;
    for (size_t i = verdict->cases.count; i-- > 0;)
        if (verdict->cases.items[i].faults & SET(FAULT_RACE)) varying = &verdict->cases.items[i];
    if (!varying || !entry->kernel.traits.openmp || entry->kernel.on_gpu) return true;
    Case alone = *verdict->counterexample;
    entry->kernel.one_thread = true;
    const bool ok = case_try(entry, &alone, error);
    entry->kernel.one_thread = false;
    if (!ok || case_fails(&alone)) return ok;
    memset(verdict->failures, 0, DEPARTURE_FILLED * sizeof(Case *));
    verdict->kind = VERDICT_WRONG;
    verdict->fault = FAULT_RACE;
    verdict->counterexample = verdict->failures[DEPARTURE_NONE] = varying;
    return true;
}

// An invented value that was right at one size may be why another size fails. It cannot explain a race or lost
// precision.
static bool rule_out_inventions(const EntryPoint *entry, const Verdict *verdict, Error *error) {
    Call call = entry->inferred.call;
    bool may_be_no_size = false;
    for (size_t i = 0; i < GEMMLAB_SLOTS; i++)
        may_be_no_size |= (call.invented & SET(i)) && role_is_size(call.roles[i].text);
    const bool is_blamed = verdict->kind == VERDICT_WRONG || (may_be_no_size && (verdict->limits & SET(LIMIT_SQUARE)));
    if (!is_blamed || verdict->fault == FAULT_RACE || verdict->fault == FAULT_LOW_PRECISION) return true;
    const Shape own = entry->inferred.own.size;
    bool is_right_as_seen = false;
    FOR_EACH (one, &verdict->cases) is_right_as_seen |= one->tried && !case_fails(one) && shape_equal(one->shape, own);
    if (is_right_as_seen) call.invented |= call.seen_constants;
    return invented_rule_out(&entry->kernel, &call, error);
}

// A script's launches are not read from its text, so one that stopped early may have any.
static bool may_be_launched(const UserKernel *kernel) {
    if (!program_is_script(kernel->program)) return kernel->site.scope.at;
    return host_calls_launch(kernel) || *kernel->program->main_run.trouble.text;
}

bool verdict_reach(EntryPoint *entry, const Filters *pinned, Verdict *verdict, Error *error) {
    const UserKernel *kernel = &entry->kernel;
    *verdict = (Verdict){0};
    if (!cases_list(entry, pinned, &verdict->cases, error) || !try_cases(entry, pinned, verdict, error) ||
        !find_limits(entry, pinned, verdict, error))
        return false;
    decide(pinned, verdict);
    verdict->launch_untested = may_be_launched(kernel) && entry->inferred.own.scope == OWN_NONE &&
                               !pinned->blocks.count && !kernel->file->grid;
    if ((verdict->counterexample && !check_openmp_race(entry, verdict, error)) ||
        !rule_out_inventions(entry, verdict, error) ||
        !host_faults_find(entry, verdict->counterexample,
                          operation_is_reduction(kernel->op) && verdict_needs_zeros(verdict), &verdict->host_faults,
                          error))
        return false;
    // A host function's failure is put down to its host code, and so is that of a kernel that is right by itself.
    const bool is_excused = !kernel->function->is_global || verdict->kind != VERDICT_WRONG ||
                            host_faults_blame_launch(&verdict->host_faults);
    if (is_excused && host_faults_have_error(&verdict->host_faults))
        verdict->kind = VERDICT_WRONG, verdict->fault = FAULT_HOST_CODE;
    return true;
}
