#include "report/model/roofline_bound.h"

#include <math.h>

RooflineBound roofline_bound(const Machine *machine, const RowPoint *point) {
    const Ceilings *ceilings = &machine->ceilings[point->row->device];
    const double peak = ceilings_gflops(ceilings, point->row->unit, point->problem.type);
    RooflineBound roof = {problem_flops(point->problem) / problem_bytes(point->problem), NAN, NAN, NAN};
    if (peak <= 0 || ceilings->gbps <= 0) return roof;
    roof.ridge = peak / ceilings->gbps;
    roof.gflops = fmin(peak, roof.intensity * ceilings->gbps);
    roof.share = point_gflops(point, point_kernel_time(point).ms) / roof.gflops;
    return roof;
}
