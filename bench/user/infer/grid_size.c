#include "bench/user/infer/grid_size.h"

#include "bench/user/infer/launches.h"
#include "bench/user/infer/seen_launch.h"
#include "bench/user/storage.h"

// A larger constant is likely a size, and a run below that size would only stray outside the buffers.
enum { LARGEST_TILE = 128 };

static bool may_take_grid_size(const UserKernel *kernel, const Call *call) {
    FOR_EACH (constant, &kernel->constants)
        if (*constant > LARGEST_TILE) return false;
    return kernel->function->is_global && kernel->traits.grid_size && output_is_matrix(kernel->op) && !call->is_flat &&
           !call->widest && !kernel_mentions(kernel, call, "m n");
}

bool grid_size_test(UserKernel *kernel, const Call *call, GridSize *answer, Error *error) {
    Search search = {kernel};
    Calls guesses = {0};
    bool ok = true;
    *answer = GRID_SIZE_NO;
    if (may_take_grid_size(kernel, call)) launches_guess(kernel, call, (Block){0}, &guesses);
    for (size_t i = 0; ok && i < guesses.count && *answer != GRID_SIZE_YES; i++) {
        Score score = {0};
        if (!call_block(&guesses.items[i]).x) continue;
        ok = search_score(&search, &guesses.items[i], TRIAL_SQUARE, &score, error);
        if (score.grade == GRADE_PASSED || score.quarters_written == 4)
            *answer = score.grade >= GRADE_PARTLY ? GRID_SIZE_YES : GRID_SIZE_MAYBE;
    }
    free(guesses.items);
    return ok;
}

// The buffers may be larger than the matrices, or not square, so a failure at their size shows no fault.
bool grid_size_take_seen(Search *search, Call *call, Error *error) {
    const UserKernel *kernel = search->kernel;
    const HostCall *launch = host_calls_launch(kernel);
    const HostCall *output = launch ? seen_launch_buffer(kernel, launch, call, OPERAND_OUT) : NULL;
    if (!output) return true;
    const size_t elements = output->bytes / type_size(kernel->type), side = (size_t)sqrt((double)elements);
    if (side * side != elements) return true;
    Call seen = *call;
    Score score = {0};
    seen.fixed = kernel_square(kernel, call, side);
    seen.launch = seen_launch_shape(launch);
    if (!search_score(search, &seen, TRIAL_SQUARE, &score, error)) return false;
    if (score.grade == GRADE_PASSED) call->fixed = seen.fixed;
    return true;
}
