#include "bench/user/infer/search.h"

#include <string.h>

#include "bench/user/infer/launches.h"
#include "bench/user/infer/own_launch.h"
#include "bench/user/simulate.h"

// Each costs a new worker, and a hang costs the whole timeout as well.
enum { MAX_CRASHES = 4 };

Shape search_shape(const UserKernel *kernel, const Call *call, TrialSize trial) {
    const Op op = kernel->op;
    const size_t unit = launches_unit(kernel, call), side = unit < 32 ? 64 / unit * unit : 2 * unit;
    const Block block = call_block(call);
    const size_t one_block = block.y > 1 && block.y < block.x ? block.y : block.x ? block.x : 16;
    const size_t large = (operation(op)->has_m && !call->is_flat ? 1024 : 1 << 16) / unit * unit;
    const Shape shapes[] = {
        [TRIAL_SQUARE] = shape_for(op, side, side, side),
        [TRIAL_HALF] = shape_for(op, unit, unit, unit),
        [TRIAL_ONE_BLOCK] = shape_for(op, one_block, one_block, one_block),
        [TRIAL_WIDE] = shape_for(op, unit, 3 * unit, 2 * unit),
        [TRIAL_TALL] = shape_for(op, 3 * unit, 2 * unit, unit),
        [TRIAL_RAGGED] = shape_for(op, 37, 71, 53),
        [TRIAL_LARGE] = shape_for(op, large, large, large),
    };
    if (trial == TRIAL_OWN) return own_launch(kernel, call).size;
    // A block that follows the size must stay legal.
    const bool capped = kernel->function->is_global && !block.x;
    return kernel_fit(kernel, call, shapes[capped && trial <= TRIAL_HALF ? TRIAL_ONE_BLOCK : trial]);
}

static Score score_of(const RunResult *run, Op op) {
    const double chance = 0.2, most = 0.8, recognised = 0.9; // as shares of the output that are right
    const Observation *seen = &run->seen;
    if (run_passes(run)) return (Score){GRADE_PASSED};
    if (run->ending != RUN_RETURNED || *seen->result.refusal) return (Score){GRADE_FAILED};
    // The first of several partial sums may be the whole by chance.
    const double share_right = operation_is_reduction(op) && seen->guards_hit ? 0 : seen->share_right;
    const double right =
        seen->pattern.transposes || seen->pattern.terms || seen->pattern.mistake ? recognised : share_right;
    const Grade grade = right >= most     ? GRADE_MOSTLY
                        : right >= chance ? GRADE_PARTLY
                        : seen->wrote     ? GRADE_WRONG
                                          : GRADE_NO_OUTPUT;
    // Adding in place beside a buffer leaves its guard's NaNs as they were, but brings one into the total.
    const bool strays = seen->guards_hit || (operation_is_reduction(op) && seen->starts_with_nan);
    return (Score){grade, right < chance ? 0 : (int)lround(20 * right), seen->starts_right && share_right > 0,
                   !strays + !run_spoils_input(run), (int)lround(4 * seen->share_written)};
}

int score_compare(Score a, Score b) {
    if (a.grade != b.grade) return a.grade < b.grade ? -1 : 1;
    if (a.is_lucky != b.is_lucky) return a.is_lucky ? -1 : 1;
    if (a.twentieths_right != b.twentieths_right) return a.twentieths_right - b.twentieths_right;
    if (a.starts_right != b.starts_right) return a.starts_right - b.starts_right;
    return a.rules_kept != b.rules_kept ? a.rules_kept - b.rules_kept : a.quarters_written - b.quarters_written;
}

// If a size is passed twice, a wrong order of the sizes can still get the first element right.
static bool repeats_a_size(const UserKernel *kernel, const Call *call) {
    int sizes = 0;
    for (size_t i = 0; i < kernel->slots; i++) sizes += role_is_size(call->roles[i].text);
    return sizes > 1 + operation(kernel->op)->has_m + (shape_k(shape_for(kernel->op, 1, 1, 1)) > 0);
}

// Different guesses often evaluate to the same request, and a run at a large fixed size takes seconds.
static bool is_last_asked(const Search *search, const Request *request) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): padding that differs costs only one more run
    return memcmp(&search->last, request, sizeof *request) == 0;
}

// Crashes cost nothing in the simulator, so a search that has had MAX_CRASHES on a GPU goes on there.
static bool has_left_gpu(const Search *search) {
    return search->crash_count >= MAX_CRASHES && !kernel_is_simulated(search->kernel) &&
           kernel_can_simulate(search->kernel);
}

bool search_score(Search *search, const Call *call, TrialSize trial, Score *score, Error *error) {
    UserKernel *kernel = search->kernel;
    Shape shape = search_shape(kernel, call, trial);
    *score = (Score){GRADE_FAILED};
    if (shape.n && !kernel_takes(kernel, call, shape, &(Error){0})) shape = search_shape(kernel, call, TRIAL_ONE_BLOCK);
    const bool is_spent = search->crash_count >= MAX_CRASHES, simulates = has_left_gpu(search);
    if (!shape.n || (is_spent && !simulates) || !kernel_takes(kernel, call, shape, &(Error){0})) return true;
    Request request = {0};
    if (!kernel_request(kernel, call, shape, kernel->context->gpu, &request, error)) return false;
    if (is_last_asked(search, &request)) return *score = search->last_score, true;
    RunResult run;
    if (simulates ? !kernel_simulate(kernel, call, shape, &(Request){.level = LEVEL_QUICK}, &run, error)
                  : !kernel_examine(kernel, call, shape, LEVEL_QUICK, &run, error))
        return false;
    if (run.ending == RUN_TIMED_OUT) search->crash_count = MAX_CRASHES;
    if (run.ending != RUN_RETURNED && kernel->on_gpu && !run.seen.simulated.fault) search->crash_count++;
    *score = score_of(&run, kernel->op);
    score->starts_right &= !repeats_a_size(kernel, call);
    memcpy(&search->last, &request, sizeof request);
    search->last_score = *score;
    return true;
}

// A launch may cover one size by luck, as 8x8 blocks of 8x8 threads do for a kernel that wants 64 blocks of 64.
static bool confirm_pass(Search *search, const Call *call, Score *score, Error *error) {
    const UserKernel *kernel = search->kernel;
    Score second = *score;
    if (kernel->function->is_global && !defines_mention(&kernel->program->defines, "m n k") &&
        !search_score(search, call, TRIAL_HALF, &second, error))
        return false;
    score->is_lucky = second.grade < GRADE_PASSED;
    return true;
}

static bool keep_best(Search *search, Calls *calls, TrialSize trial, bool first_pass_wins, Score *best, Error *error) {
    size_t kept = 0;
    *best = (Score){GRADE_FAILED};
    for (size_t i = 0; i < calls->count && !(first_pass_wins && best->grade == GRADE_PASSED && !best->is_lucky); i++) {
        Score score = {0};
        if (!search_score(search, &calls->items[i], trial, &score, error) ||
            (trial == TRIAL_SQUARE && score.grade == GRADE_PASSED &&
             !confirm_pass(search, &calls->items[i], &score, error)))
            return false;
        if (score_compare(score, *best) > 0) *best = score, kept = 0;
        if (score_compare(score, *best) == 0) calls->items[kept++] = calls->items[i];
    }
    calls->count = kept;
    return true;
}

// A call that crashes on a GPU may do well in the simulator, so scores from the two are not compared.
bool search_keep_best(Search *search, Calls *calls, TrialSize trial, bool first_pass_wins, Score *best, Error *error) {
    const bool had_left = has_left_gpu(search);
    Calls all = {0};
    FOR_EACH (call, calls) APPEND(&all, *call);
    bool ok = keep_best(search, calls, trial, first_pass_wins, best, error);
    if (ok && !had_left && has_left_gpu(search) && best->grade < GRADE_PASSED) {
        const Calls mixed = *calls;
        *calls = all, all = mixed;
        search->last = (Request){0};
        ok = keep_best(search, calls, trial, first_pass_wins, best, error);
    }
    free(all.items);
    return ok;
}
