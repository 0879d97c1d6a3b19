#include "report/model/roofline_bound.h"

#include <math.h>

static const double NEAR_CEILING = 0.6;

RooflineBound roofline_bound(const Machine *machine, const RowPoint *point) {
    const Problem problem = point->problem;
    const Ceilings *ceilings = &machine->ceilings[point->row->device];
    const double peak = ceilings_gflops(ceilings, point->row->unit, problem.type);
    const bool arithmetic = problem_rate_kind(problem) != RATE_BYTES;
    RooflineBound roof = {problem_flops(problem) / problem_bytes(problem), .ridge = NAN, .rate = NAN, .share = NAN};
    if ((arithmetic && peak <= 0) || ceilings->gbps <= 0) return roof;
    roof.ridge = peak / ceilings->gbps;
    roof.memory = !arithmetic || roof.intensity < roof.ridge;
    roof.rate = roof.memory ? problem_amount(problem) / problem_bytes(problem) * ceilings->gbps : peak;
    roof.share = problem_rate(problem, point_kernel_time(point).ms) / roof.rate;
    roof.binds = roof.share >= NEAR_CEILING;
    return roof;
}
