#include "report/model/cliff.h"

static const double CLIFF = 2.5, NEARLY = 1.25;

static bool is_power_of_two(const SizeGroup *group) { return !(group->problem.shape.n & (group->problem.shape.n - 1)); }

// Whether `other` is a square that is nearly as large as this power of two, and is none itself.
static bool is_twin(const SizeGroup *group, const SizeGroup *other) {
    const double ratio = (double)other->problem.shape.n / (double)group->problem.shape.n;
    return problem_is_square(group->problem) && problem_is_square(other->problem) && is_power_of_two(group) &&
           !is_power_of_two(other) && ratio < NEARLY && ratio > 1 / NEARLY;
}

// The fall must be there at the near ends of both intervals.
static bool falls(const RowPoint *usual, const RowPoint *slow) {
    return problem_rate(usual->problem, point_kernel_time(usual).high) >
           CLIFF * problem_rate(slow->problem, point_kernel_time(slow).low);
}

static Cliff cliff_at(const Slice *slice, const SizeGroup *group, const RowPoint *track) {
    const RowPoint *slow = group_timed(group, track), *usual = NULL;
    if (!slow || !problem_is_square(group->problem)) return (Cliff){0};
    bool twin = false;
    FOR_EACH (other, &slice->groups) {
        const RowPoint *point = problem_is_square(other->problem) ? group_timed(other, track) : NULL;
        if (!point || twin || !(other < group || is_twin(group, other))) continue;
        usual = point;
        twin = is_twin(group, other);
    }
    if (!usual || !falls(usual, slow)) return (Cliff){0};
    const bool strided = slow->row->device == DEVICE_CPU && group->problem.shape.m > 1 && is_power_of_two(group);
    const double fall = problem_rate(usual->problem, point_kernel_time(usual).ms) /
                        problem_rate(slow->problem, point_kernel_time(slow).ms);
    return (Cliff){slow, usual, fall, strided, strided && twin};
}

Cliff cliff_of(const Slice *slice, const RowPoint *track) {
    Cliff cliff = {0};
    for (size_t i = 0; i < slice->groups.count && !cliff.slow; i++)
        cliff = cliff_at(slice, &slice->groups.items[i], track);
    return cliff;
}

const SizeGroup *slice_fair_size(const Slice *slice, const RowPoint *track) {
    enum { HAS_CPU = 1, FAIR = 2, HAS_BASELINE = 4, HAS_TRACK = 8 };
    const Cliff cliff = cliff_of(slice, slice->baseline);
    const PointFilter rivals = {.other_than = slice->baseline ? slice->baseline->name : NULL};
    const SizeGroup *best = slice->groups.items;
    unsigned most = 0;
    FOR_EACH (group, &slice->groups) {
        // Once a stride has slowed the baseline, it does so at every larger power of two.
        const bool slowed = cliff.strided && is_power_of_two(group) &&
                            problem_work(group->problem) >= problem_work(cliff.slow->problem);
        const unsigned merit = ((track ? group_timed(group, track) : group_best(group, rivals)) ? HAS_TRACK : 0u) |
                               (group->baseline ? HAS_BASELINE : 0u) | (slowed ? 0u : FAIR) |
                               (group_best(group, (PointFilter){DEVICE_CPU}) ? HAS_CPU : 0u);
        if (merit < most || (merit == most && group->baseline && is_twin(group, best))) continue;
        best = group;
        most = merit;
    }
    return best;
}
