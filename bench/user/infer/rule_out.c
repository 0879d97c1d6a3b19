#include "bench/user/infer/rule_out.h"

#include <string.h>

#include "bench/user/infer/attempts.h"

Set checked_types(Op op) { return operation(op)->types | (operation(op)->product ? 0 : FLOATS_AND_I32); }

static size_t output_elements(Op op) {
    return problem_elements((Problem){op, TYPE_F32, shape_for(op, 64, 64, 64)}, OPERAND_OUT);
}

// Trying a grid of two dimensions takes long, so then only operations whose output holds what it wrote are tried.
Op find_other_operation(Inference work, Language language) {
    UserKernel *kernel = work.kernel;
    const Op tried = kernel->op;
    const size_t written =
        kernel->traits.block_y ? output_elements(tried) * (size_t)work.inferred->score.quarters_written / 4 : 0;
    InferredCall other = {0};
    Op found = OP_NONE;
    work.inferred = &other;
    work.pinned = &(Filters){0};
    for (kernel->op = OP_GEMM; kernel->op < OP_COUNT && other.score.grade < GRADE_PASSED; kernel->op++) {
        Error ignored = {.language = language};
        work.search.crash_count = kernel_is_simulated(kernel) ? 0 : work.search.crash_count;
        if (kernel->op == tried || !(checked_types(kernel->op) & SET(kernel->type)) ||
            output_elements(kernel->op) < written || !infer_arguments(&work, &ignored))
            other.score = (Score){GRADE_FAILED};
        else if (other.score.grade == GRADE_PASSED ||
                 (!found && (other.score.grade == GRADE_MOSTLY || is_named_after_operation(kernel))))
            found = kernel->op;
    }
    kernel->op = tried;
    return found;
}

bool rule_out_exchange(Inference *work, Error *error) {
    const UserKernel *kernel = work->kernel;
    if (kernel->file->args || operation(kernel->op)->has_k || operation_array_count(kernel->op) < OPERAND_COUNT ||
        call_is_in_place(kernel->op, &work->inferred->call))
        return true;
    Call call = roles_exchange_inputs(kernel, work->inferred->call);
    for (size_t i = 0; i < kernel->slots; i++)
        if (strcmp(call.roles[i].text, "m") == 0) call.roles[i] = (String){"n"};
    Score score = {0};
    if (!search_score(&work->search, &call, TRIAL_SQUARE, &score, error)) return false;
    if (score.grade < GRADE_PASSED) return true;
    *work->inferred = (InferredCall){call, .score = score, .guess_passes = true};
    if (!infer_sizes(work, error)) return false;
    const String roles = roles_text(kernel, &work->inferred->call);
    return fail(error, EXIT_USAGE, "the inputs of `%s` seem to come in the other order: if so, give --args %s",
                kernel_name(kernel).text, roles.text);
}

// The sign of it is that one smaller block fills a corner of the output, with an element for each thread.
bool find_oversized_tile(UserKernel *kernel, InferredCall *inferred, Error *error) {
    enum { SIDE = 16 };
    Call call = inferred->call;
    const size_t tile = launches_oversized_tile(kernel, &call);
    const Shape shape = kernel_fit(kernel, &call, shape_for(kernel->op, tile, tile, tile));
    if (!tile || inferred->score.grade == GRADE_PASSED || !kernel_takes(kernel, &call, shape, &(Error){0})) return true;
    RunResult run;
    call_set_block(&call, (Block){SIDE, SIDE});
    for (int axis = 0; axis < AXES; axis++) call.launch.grid[axis] = (String){"1"};
    if (!kernel_examine(kernel, &call, shape, LEVEL_THOROUGH, &run, error)) return false;
    if (run.seen.error_map.written_rows != SIDE || run.seen.error_map.written_columns != SIDE) return true;
    launches_cover_with_tile(&call, tile);
    inferred->call = call;
    inferred->tile_is_oversized = true;
    return true;
}

// If our launch covers the output exactly, the fault is the kernel's.
bool rule_out_other_launches(UserKernel *kernel, const InferredCall *inferred, Error *error) {
    const Shape shape = search_shape(kernel, &inferred->call, TRIAL_SQUARE);
    if (inferred->score.grade == GRADE_PASSED || !launches_are_unusual(kernel, &inferred->call)) return true;
    RunResult run = {0};
    if (kernel_takes(kernel, &inferred->call, shape, &(Error){0}) &&
        !kernel_examine(kernel, &inferred->call, shape, LEVEL_QUICK, &run, error))
        return false;
    const bool covers = run.seen.share_written > 0.9 && !run.seen.guards_hit;
    return (!kernel->traits.third_axis && (covers || inferred->score.grade >= GRADE_MOSTLY)) ||
           fail(error, EXIT_USAGE, "none of the usual launches suits `%s`: give its --block and --grid",
                kernel_name(kernel).text);
}
