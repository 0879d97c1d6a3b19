#include "report/model/best_blocks.h"

#include <math.h>

// The shown blocks mislead if the best ones change the speed-up by more than this factor.
static const double MISLEADING = 1.5;

BestBlocks best_blocks_of(const Slice *slice, const RowPoint *own, const RowPoint *rival) {
    const SizeGroup *group = rival->block.x ? slice_widest_sweep(slice, rival->name) : NULL;
    if (!group && own->block.x) group = slice_widest_sweep(slice, own->name);
    if (!group) return (BestBlocks){0};
    const BestBlocks best = {group, group_best(group, (PointFilter){.name = own->name}),
                             group_best(group, (PointFilter){.name = rival->name})};
    const double shown = point_ms(group_timed(group, rival)) / point_ms(group_timed(group, own)),
                 fair = point_ms(best.rival) / point_ms(best.own);
    return fmax(shown / fair, fair / shown) > MISLEADING ? best : (BestBlocks){0};
}
