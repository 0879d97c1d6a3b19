#include "bench/worker/user_kernel/simulation.h"

#include <string.h>

// The simulator takes 10 to 20 million steps a second.
enum { SAMPLE_STEPS = 1 << 19, USUAL_STEPS = 1 << 21, MOST_STEPS = 1 << 29 };

// One warp may do all of the work, and clumsily.
enum { LEAST_WARP_STEPS = 1 << 18, WARP_STEPS_PER_FLOP = 64 };

SimSettings simulation_settings(const Request *request) {
    const double warp_steps = LEAST_WARP_STEPS + WARP_STEPS_PER_FLOP * problem_flops(request->point.problem);
    return (SimSettings){.warp_steps = (uint64_t)fmin(warp_steps, 0x1p60),
                         .sample_steps = request->runs_all_blocks ? 8 * SAMPLE_STEPS : SAMPLE_STEPS,
                         .steps = request->runs_all_blocks ? MOST_STEPS : USUAL_STEPS,
                         .may_sample = true,
                         .checks_races = request->level == LEVEL_THOROUGH};
}

static bool is_untouched(const Inputs *inputs, const void *got, uint32_t fill, size_t index) {
    const size_t size = type_size(inputs->problem.type);
    const uint32_t words[] = {fill, fill};
    const void *before = inputs->data[OPERAND_OUT] ? (char *)inputs->data[OPERAND_OUT] + index * size : (void *)words;
    return !got || memcmp((const char *)got + index * size, before, size) == 0;
}

void simulation_judge_sample(const Inputs *inputs, const void *zeroed, const void *filled, uint32_t fill,
                             Observation *seen) {
    const Type type = inputs->problem.type;
    const size_t elements = problem_elements(inputs->problem, OPERAND_OUT),
                 columns = problem_product(inputs->problem).columns;
    size_t judged = 0, right_when_zeroed = 0;
    bool covers = true;
    ErrorMap *map = &seen->error_map;
    for (size_t i = 0; i < elements; i++) {
        const bool untouched = is_untouched(inputs, zeroed, 0, i) && is_untouched(inputs, filled, fill, i);
        const bool is_corner = i == 0 || i == columns - 1 || i == elements - columns || i == elements - 1;
        if (untouched && !is_corner) continue;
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
