#include "bench/user/infer/search.h"

#include <math.h>

#include "bench/user/infer/launches.h"
#include "bench/user/infer/own_launch.h"

// Each costs a new worker, and a hang costs the whole timeout as well.
enum { MAX_MISFORTUNES = 4 };

Shape search_shape(const Subject *subject, const Call *call, SizeProbe probe) {
    const Op op = subject->op;
    const Defines *defines = &subject->program->defines;
    const size_t unit = launches_unit(subject, call), side = unit < 32 ? 64 / unit * unit : 2 * unit;
    const Block block = call_block(call);
    const size_t one_block = block.y > 1 && block.y < block.x ? block.y : block.x ? block.x : 16;
    const size_t large = (operation(op)->has_m ? 1024 : 1 << 16) / unit * unit;
    const Shape shapes[] = {
        [PROBE_SQUARE] = shape_for(op, side, side, side),
        [PROBE_ONE_BLOCK] = shape_for(op, one_block, one_block, one_block),
        [PROBE_WIDE] = shape_for(op, unit, 3 * unit, 2 * unit),
        [PROBE_TALL] = shape_for(op, 3 * unit, 2 * unit, unit),
        [PROBE_RAGGED] = shape_for(op, 37, 71, 53),
        [PROBE_LARGE] = shape_for(op, large, large, large),
    };
    if (probe == PROBE_OWN) return own_launch(subject, call).size;
    // A block that follows the size must stay legal.
    const bool capped = subject->function->is_kernel && !block.x;
    return call_fit(call, defines, op, shapes[capped && probe == PROBE_SQUARE ? PROBE_ONE_BLOCK : probe]);
}

// A wrong element equals the right one by chance now and then, so shares are rounded, lest chance break a tie.
static Score score_of(const Sighting *sighting) {
    const Observation *seen = &sighting->seen;
    if (sighting_passes(sighting)) return SCORE_PASSED;
    if (sighting->ending != ENDING_RETURNED || *seen->result.refusal) return SCORE_FAILED;
    const bool recognised = seen->likeness.flips || seen->likeness.terms;
    const double right = recognised                         ? SCORE_MOSTLY
                         : seen->share_right < SCORE_PARTLY ? 0
                                                            : round(20 * seen->share_right) / 20;
    return right + SCORE_WROTE * seen->wrote + 0.02 * round(4 * seen->share_written) / 4 + 0.015 * !seen->guards_hit +
           0.015 * !seen->inputs_modified;
}

bool search_score(Search *search, const Call *call, SizeProbe probe, Score *score, Error *error) {
    Subject *subject = search->subject;
    Shape shape = search_shape(subject, call, probe);
    *score = SCORE_FAILED;
    if (shape.n && !subject_takes(subject, call, shape, &(Error){0}))
        shape = search_shape(subject, call, PROBE_ONE_BLOCK);
    if (!shape.n || search->misfortunes >= MAX_MISFORTUNES || !subject_takes(subject, call, shape, &(Error){0}))
        return true;
    Sighting sighting;
    if (!subject_examine(subject, call, shape, DEPTH_GLANCE, &sighting, error)) return false;
    if (sighting.ending == ENDING_TIMED_OUT) search->misfortunes = MAX_MISFORTUNES;
    if (sighting.ending != ENDING_RETURNED && subject->on_gpu) search->misfortunes++;
    *score = score_of(&sighting);
    return true;
}

bool search_keep_best(Search *search, Calls *calls, SizeProbe probe, bool hasty, Score *best, Error *error) {
    size_t kept = 0;
    *best = SCORE_FAILED;
    for (size_t i = 0; i < calls->count && !(hasty && *best == SCORE_PASSED); i++) {
        Score score = 0;
        if (!search_score(search, &calls->items[i], probe, &score, error)) return false;
        if (score > *best) *best = score, kept = 0;
        if (score == *best) calls->items[kept++] = calls->items[i];
    }
    calls->count = kept;
    return true;
}
