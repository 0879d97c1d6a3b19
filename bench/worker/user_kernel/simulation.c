#include "bench/worker/user_kernel/simulation.h"

// The simulator takes 10 to 20 million steps a second.
enum { SAMPLE_STEPS = 1 << 19, USUAL_STEPS = 1 << 21, MOST_STEPS = 1 << 29 };

// One warp may do all of the work, and clumsily.
enum { LEAST_WARP_STEPS = 1 << 18, WARP_STEPS_PER_FLOP = 64 };

SimSettings simulation_settings(const Request *request) {
    const double warp_steps = LEAST_WARP_STEPS + WARP_STEPS_PER_FLOP * problem_work(request->point.problem);
    return (SimSettings){.warp_steps = (uint64_t)fmin(warp_steps, 0x1p60),
                         .sample_steps = request->runs_all_blocks ? 8 * SAMPLE_STEPS : SAMPLE_STEPS,
                         .steps = request->runs_all_blocks ? MOST_STEPS : USUAL_STEPS,
                         .may_sample = true,
                         .checks_races = request->level == LEVEL_THOROUGH};
}

SimSettings simulation_settings_for_main(void) {
    return (SimSettings){.warp_steps = MOST_STEPS, .sample_steps = SAMPLE_STEPS, .steps = USUAL_STEPS};
}

// In the first row or column, or on the diagonal, a wrong index may look like the right one.
size_t simulation_element_to_trace(const Inputs *inputs, const void *got) {
    enum { MOST_TERMS = 1 << 26, IS_PLAIN = 1, IS_WRONG = 2, IS_STORED = 4, BEST = 7 };
    const MatrixShape out = problem_output(inputs->problem);
    const size_t depth = problem_depth(inputs->problem);
    size_t best = 0, judged = 0;
    int best_rank = -1;
    for (size_t i = 0; i < out.rows * out.columns && judged * depth < MOST_TERMS && best_rank < BEST; i++) {
        const size_t row = i / out.columns, column = i % out.columns;
        const double value = value_at(inputs->problem.type, got, i);
        const bool is_plain = row > 1 && (out.columns == 1 || (column > 0 && column != row));
        const int rank =
            (is_plain ? IS_PLAIN : 0) | (value == 0                                 ? 0
                                         : value == (double)reference_at(inputs, i) ? IS_STORED
                                                                                    : IS_STORED | IS_WRONG);
        judged += value != 0;
        if (rank > best_rank) best = i, best_rank = rank;
    }
    return best;
}

static bool is_untouched(const Inputs *inputs, const void *got, uint32_t fill, size_t index) {
    return !got || output_is_unchanged(inputs, got, fill, index);
}

void simulation_judge_sample(const Inputs *inputs, const void *zeroed, const void *filled, uint32_t fill,
                             Observation *seen) {
    const Type type = inputs->problem.type;
    const size_t elements = problem_elements(inputs->problem, OPERAND_OUT);
    size_t judged = 0, right_when_zeroed = 0;
    bool covers = true;
    ErrorMap *map = &seen->error_map;
    for (size_t i = 0; i < elements; i++) {
        const bool untouched = is_untouched(inputs, zeroed, 0, i) && is_untouched(inputs, filled, fill, i);
        if (untouched && i > 0 && i < elements - 1) continue;
        const double expected = (double)reference_at(inputs, i), first = value_at(type, zeroed, i);
        const double second = filled ? value_at(type, filled, i) : first;
        covers &= !untouched || first == expected;
        if (untouched) continue;
        judged++;
        right_when_zeroed += first == expected;
        seen->reads_output |= first != second && !isnan(first) && !isnan(second);
        if ((first != expected || second != expected) && map->wrong++ == 0)
            map->index = i, map->got = first != expected ? first : second, map->expected = expected;
    }
    seen->wrote = judged > 0;
    seen->share_written = covers;
    seen->share_right = judged ? (double)right_when_zeroed / (double)judged : 0;
    seen->right_when_zeroed = covers && right_when_zeroed == judged;
    seen->right = covers && !map->wrong;
    seen->simulated.too_large = !covers && right_when_zeroed == judged;
}
