#include "report/model/crossover.h"

static Crossover cross(const Slice *slice, const char *rival, bool squares_only) {
    Crossover result = {0};
    for (const Case *c = slice->cases.items; c < slice->cases.items + slice->cases.count; c++) {
        const RowPoint *gpu = case_best(c, (Among){DEVICE_GPU, .with_transfers = true});
        const RowPoint *cpu = rival ? case_yardstick(c, rival) : case_best(c, (Among){DEVICE_CPU});
        if (!gpu || !cpu || cpu->row->device != DEVICE_CPU || (squares_only && !shape_is_square(c->problem.shape)))
            continue;
        const Verdict verdict = timing_verdict(point_trip_time(gpu), cpu->time);
        if (result.compared++ == 0) result.first = c;
        result.last = c;
        if (point_bits_dropped(gpu) > point_bits_dropped(cpu)) result.inexact = gpu;
        result.wins += verdict == VERDICT_FASTER;
        result.ties += verdict == VERDICT_SAME;
        result.from = verdict != VERDICT_FASTER ? NULL : result.from ? result.from : c;
    }
    return result;
}

// "From this size on" needs sizes in a line, so other shapes count only if the GPU wins at no square.
Crossover crossover_of(const Slice *slice, const char *rival) {
    const Crossover squares = cross(slice, rival, true);
    return squares.wins ? squares : cross(slice, rival, false);
}
