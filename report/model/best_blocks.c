#include "report/model/best_blocks.h"

#include <math.h>

// The shown blocks mislead if the best ones change the speed-up by more than this factor.
static const double MISLEADING = 1.5;

BestBlocks best_blocks_of(const Slice *slice, const RowPoint *own, const RowPoint *rival) {
    const SizeGroup *c = rival->block.x ? slice_widest_sweep(slice, rival->name) : NULL;
    if (!c && own->block.x) c = slice_widest_sweep(slice, own->name);
    if (!c) return (BestBlocks){0};
    const BestBlocks best = {c, group_best(c, (PointFilter){.name = own->name}),
                             group_best(c, (PointFilter){.name = rival->name})};
    const double shown = point_ms(group_timed(c, rival)) / point_ms(group_timed(c, own)),
                 fair = point_ms(best.rival) / point_ms(best.own);
    return fmax(shown / fair, fair / shown) > MISLEADING ? best : (BestBlocks){0};
}
