#include "bench/check/verdict/trial.h"

#include "bench/user/simulate.h"

static const double MOST_SIMULATED_FLOPS = 0x1p21;

// A case slower than this gets one launch, and more only if that fails.
static const double SLOW_SECONDS = 0.1;

static const double MOST_SLOWDOWN = 16;

enum { RACE_RUNS = 20, RACE_SECONDS = 3 };

static Set faults_of(const RunResult *run, Op op) {
    static const Fault endings[] = {
        [RUN_BAD_ADDRESS] = FAULT_OUT_OF_BOUNDS, [RUN_CRASHED] = FAULT_CRASH, [RUN_TIMED_OUT] = FAULT_TIMEOUT};
    const Observation *seen = &run->seen;
    const SimReport *report = &seen->simulated;
    if (run->ending != RUN_RETURNED) return SET(endings[run->ending]);
    if (*seen->result.refusal) return SET(FAULT_LAUNCH_REFUSED);
    // All three matrices column-major is the same as the factors changing places.
    const bool swapped = seen->pattern.transposes == TRANSPOSE_ALL && operation(op)->has_k;
    const bool found[FAULT_COUNT] = {
        [FAULT_OUT_OF_BOUNDS] = seen->guards_hit || seen->reads_outside || report_find(report, FINDING_OUT_OF_BOUNDS),
        [FAULT_MODIFIED_INPUT] = run_spoils_input(run),
        [FAULT_UNWRITTEN] = seen->error_map.unwritten > 0,
        [FAULT_RACE] = seen->varies || report_find(report, FINDING_RACE) || report_find(report, FINDING_BARRIER),
        [FAULT_TRANSPOSED] = seen->pattern.transposes && !swapped,
        [FAULT_SWAPPED] = swapped,
        [FAULT_LOW_PRECISION] = seen->imprecise,
        [FAULT_MISMATCH] = !seen->right || (seen->fails_on_reals && !seen->imprecise) ||
                           report_find(report, FINDING_UNDEFINED_OUTPUT) ||
                           report_find(report, FINDING_UNDEFINED_ADDRESS) ||
                           report_find(report, FINDING_UNDEFINED_BRANCH),
    };
    Set faults = 0;
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) faults |= found[fault] ? SET(fault) : 0;
    return faults;
}

static bool add_simulation(UserKernel *kernel, const Call *call, Case *one, Error *error) {
    const bool is_wanted =
        one->decisive || one->faults || problem_work(kernel_problem(kernel, one->shape)) <= MOST_SIMULATED_FLOPS;
    RunResult run;
    if (!is_wanted || kernel_is_simulated(kernel) || one->faults == SET(FAULT_LAUNCH_REFUSED)) return true;
    if (!kernel_simulate(kernel, call, one->shape, &(Request){.level = LEVEL_THOROUGH}, &run, error)) return false;
    // The simulator's card may have other limits than the real one, so its refusal does not count.
    if (run.ending == RUN_TOO_LARGE || *run.seen.result.refusal) return true;
    const Set faults = faults_of(&run, kernel->op);
    one->is_disputed = !run.seen.simulated.finding_count && !run.seen.simulated.sampled && !faults != !one->faults;
    if (faults && !one->faults) one->run = run;
    one->run.seen.simulated = run.seen.simulated;
    one->faults |= faults;
    return true;
}

// An in-place sum is tested for races by quick runs, since each of those uploads the input anew. The simulator finds
// races without repeats.
static bool repeat_on_fresh_input(UserKernel *kernel, const Call *call, Case *one, Error *error) {
    Observation *seen = &one->run.seen;
    if (kernel_is_simulated(kernel)) return true;
    for (int count = 0; count < RACE_RUNS && count * seen->seconds < RACE_SECONDS && !seen->varies; count++) {
        bool passes = false;
        if (!call_passes(kernel, call, one->shape, &passes, error)) return false;
        seen->varies = passes != run_passes(&one->run);
    }
    // It is always right in a zeroed output, so any other result came from what the output held.
    seen->reads_output |= !seen->varies && seen->right_when_zeroed && !seen->right;
    return true;
}

bool case_try(EntryPoint *entry, Case *one, Error *error) {
    UserKernel *kernel = &entry->kernel;
    const Call call = case_call(entry, one);
    const double deadline = context_deadline(kernel->context, kernel->on_gpu, 0);
    if (!one->decisive && one->forecast > deadline / 2) return true;
    if (!one->decisive && one->forecast > SLOW_SECONDS) {
        if (!kernel_examine(kernel, &call, one->shape, LEVEL_QUICK, &one->run, error)) return false;
        if (run_passes(&one->run)) return one->tried = true;
        // A large case misses the caches, and so takes longer than its forecast. A function that is only slow is not
        // wrong.
        if (one->run.ending == RUN_TIMED_OUT && one->forecast > deadline / MOST_SLOWDOWN) return true;
    }
    if (!kernel_examine_as(kernel, &call, one->shape,
                           &(Request){.level = LEVEL_THOROUGH, .runs_all_blocks = one->runs_all_blocks}, &one->run,
                           error))
        return false;
    if (one->run.ending == RUN_TOO_LARGE && one->decisive &&
        !kernel_examine_as(kernel, &call, one->shape, &(Request){.level = LEVEL_THOROUGH, .runs_all_blocks = true},
                           &one->run, error))
        return false;
    if (one->run.ending == RUN_TOO_LARGE)
        return !one->decisive || fail(error, EXIT_USAGE,
                                      "size %s is too large to simulate: give a smaller --size, tie its macro as in "
                                      "--define N=n, or use a GPU",
                                      operation_size_text(kernel->op, one->shape).text);
    one->tried = true;
    if (one->run.sums_in_place && !repeat_on_fresh_input(kernel, &call, one, error)) return false;
    one->faults = faults_of(&one->run, kernel->op);
    if (!add_simulation(kernel, &call, one, error)) return false;
    if (operation_is_reduction(kernel->op) && case_needs_zeros(one)) one->faults = 0, one->adds_by_custom = true;
    return true;
}

bool case_needs_zeros(const Case *one) {
    const Observation *seen = &one->run.seen;
    return one->faults == SET(FAULT_MISMATCH) && seen->right_when_zeroed && !seen->fails_on_reals &&
           seen->reads_output && !seen->simulated.finding_count;
}

bool call_passes(UserKernel *kernel, const Call *call, Shape shape, bool *passes, Error *error) {
    RunResult run;
    *passes = false;
    if (!kernel_takes(kernel, call, shape, &(Error){0})) return true;
    if (!kernel_examine(kernel, call, shape, LEVEL_QUICK, &run, error)) return false;
    *passes = run_passes(&run);
    return true;
}
