#include "report/model/crossover.h"

static Crossover cross(const Slice *slice, const RowPoint *track, Rival rival, bool squares_only) {
    Crossover result = {0};
    FOR_EACH (group, &slice->groups) {
        const RowPoint *gpu =
            track ? group_timed(group, track) : group_best(group, (PointFilter){DEVICE_GPU, .with_transfers = true});
        const RowPoint *cpu = rival == RIVAL_BASELINE ? group->baseline : group_best(group, (PointFilter){DEVICE_CPU});
        if (!gpu || !cpu || cpu->row->device != DEVICE_CPU || (squares_only && !problem_is_square(group->problem)))
            continue;
        const Comparison comparison = timing_compare(point_end_to_end_time(gpu), cpu->time);
        if (result.compared++ == 0) result.first = group;
        result.last = group;
        if (point_bits_dropped(gpu) > point_bits_dropped(cpu)) result.inexact = gpu;
        result.wins += comparison == TIME_FASTER;
        result.from = comparison != TIME_FASTER ? NULL : result.from ? result.from : group;
    }
    return result;
}

// "From this size on" needs sizes in a line, so a preset's other shapes count only if the GPU wins at no square.
Crossover crossover_of(const Slice *slice, const RowPoint *track, Rival rival) {
    const Crossover squares = cross(slice, track, rival, true);
    return squares.wins && !slice->groups.items[0].place ? squares : cross(slice, track, rival, false);
}
