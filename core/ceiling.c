#include "core/ceiling.h"

#include <math.h>
#include <string.h>

void ceilings_add(Ceilings *ceilings, const Row *row) {
    if (row->kind != KIND_CEILING || row->status != STATUS_OK) return;
    if (strcmp(row->variant, PROBE_READ) == 0 || strcmp(row->variant, PROBE_COPY) == 0)
        ceilings->gbps = fmax(ceilings->gbps, row->gbps);
    const int unit = word_find(&unit_words, row->variant);
    if (unit > UNIT_NONE) ceilings->gflops[unit][row->type] = fmax(ceilings->gflops[unit][row->type], row->gflops);
}

double ceilings_gflops(const Ceilings *ceilings, Unit unit, Type type) {
    const double fma = ceilings->gflops[UNIT_FMA][type];
    if (!unit_is_tensor(unit)) return fma;
    return ceilings->gflops[unit][type] > 0 ? fmax(fma, ceilings->gflops[unit][type]) : 0;
}

// The bytes that must have crossed the memory bus within the timed region. A warm cache can hold any of the
// operands; even a cold one can hold on to output that has been written.
static double uncached_bytes(const Row *row, size_t cache_bytes) {
    const Problem problem = row_problem(row);
    const double out = (double)problem_operand_bytes(problem, OPERAND_OUT), cache = (double)cache_bytes;
    const double passes = operation(problem.op)->accumulates ? 2 : 1; // such an output is read as well as written
    return problem_bytes(problem) - (row->cache == CACHE_COLD ? fmin(out, cache) : passes * cache);
}

bool ceilings_exceeded(const Ceilings *ceilings, const Row *row, size_t cache_bytes) {
    const double gflops = ceilings_gflops(ceilings, row->unit, row->type);
    if (gflops > 0 && row->gflops > CEILING_MARGIN * gflops) return true;
    return ceilings->gbps > 0 &&
           uncached_bytes(row, cache_bytes) / (row->median_ms * 1e6) > CEILING_MARGIN * ceilings->gbps;
}
