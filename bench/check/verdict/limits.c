#include "bench/check/verdict/limits.h"

#include <string.h>

#include "core/counts.h"

enum { LARGEST_FACTOR = 1024, FEWEST_WITNESSES = 3 };

// Whether the case's failure counts. It does not with a block that a constant rules out, nor with a small grid that the
// kernel turns out not to stride over.
static bool case_counts(const EntryPoint *entry, const Case *one) {
    const UserKernel *kernel = &entry->kernel;
    const bool fixed = kernel->traits.tiled && !defines_mention(&kernel->program->defines, "block");
    if (one->strides && (one->run.ending != RUN_RETURNED || (one->faults & SET(FAULT_UNWRITTEN)))) return false;
    return one->tried && !(one->neighbour && fixed);
}

static bool is_usual(const Case *one) { return one->tried && !one->neighbour && !one->strides; }

static bool overruns_variable(const SimReport *report) {
    for (size_t i = 0; i < report->finding_count; i++)
        if (report->findings[i].kind == FINDING_OUT_OF_BOUNDS && report->findings[i].place.space != SPACE_GLOBAL)
            return true;
    return false;
}

// Whether it has run out of threads in a block, of blocks, of a variable's room, or of stack.
static bool runs_out(const EntryPoint *entry, const Case *one) {
    const UserKernel *kernel = &entry->kernel;
    const Call call = case_call(entry, one);
    const GemmlabResult *result = &one->run.seen.result;
    const bool block_grows = !kernel->function->is_global || launches_block_follows_size(&call.launch);
    const bool one_block = kernel->on_gpu && !kernel->traits.block_index && kernel->traits.thread_index;
    return (*result->refusal && block_grows) || (one_block && (one->faults & SET(FAULT_UNWRITTEN))) ||
           overruns_variable(&one->run.seen.simulated) || (one->fills_stack && one->run.ending == RUN_CRASHED);
}

// Whether the case is past a size limit: no larger case passes, a smaller one does, and some resource has run out.
static bool is_past_limit(const EntryPoint *entry, const Cases *cases, const Case *one) {
    bool is_reached = false, has_witness = false;
    FOR_EACH (other, cases) {
        if (!is_usual(other)) continue;
        if (!case_fails(other) && shape_reaches(other->shape, one->shape)) return false;
        has_witness |= !case_fails(other) && other->shape.n >= 4;
        is_reached |=
            case_fails(other) && !other->decisive && shape_reaches(one->shape, other->shape) && runs_out(entry, other);
    }
    return is_reached && has_witness;
}

// Whether every square size of the verdict's class is right. A witness is a member that passes. If a case at home fails
// outside the class, more witnesses are needed, one of them larger than that case, so that a chance pass cannot excuse
// it.
static bool class_holds(const EntryPoint *entry, const Verdict *verdict) {
    size_t witnesses = 0, largest = 0, first_failure = 0;
    FOR_EACH (one, &verdict->cases) {
        if (!is_usual(one) || !shape_is_square(one->shape)) continue;
        const bool is_member = verdict_allows_multiple(verdict, one->shape);
        if (is_member && !case_fails(one)) witnesses += one->shape.n > 2, largest = one->shape.n;
        if (!case_fails(one) || is_past_limit(entry, &verdict->cases, one)) continue;
        if (is_member || one->decisive) return false;
        if (one->multiple && !first_failure) first_failure = one->shape.n;
    }
    return first_failure ? witnesses >= FEWEST_WITNESSES && largest > first_failure : witnesses > 0;
}

static void find_class(const EntryPoint *entry, Verdict *verdict) {
    for (verdict->factor = 1; verdict->factor <= LARGEST_FACTOR; verdict->factor++) {
        if (!class_holds(entry, verdict)) continue;
        // A size that happened to be the only one tried says nothing of its multiples.
        size_t members = 0, at_home = 0;
        FOR_EACH (one, &verdict->cases) {
            if (!is_usual(one) || !shape_is_square(one->shape) || case_fails(one)) continue;
            members += shape_is_multiple(one->shape, verdict->factor);
            at_home += one->multiple && !shape_is_multiple(one->shape, verdict->factor);
        }
        if (at_home == 0 || members >= FEWEST_WITNESSES) return;
    }
    verdict->factor = 0;
    verdict->powers_of_two = true;
    verdict->powers_of_two = class_holds(entry, verdict);
}

static Departure departure_of(const EntryPoint *entry, const Verdict *verdict, const Case *one) {
    if (one->strides || one->neighbour) return one->strides ? DEPARTURE_GRID : DEPARTURE_BLOCK;
    if (one->decisive) return DEPARTURE_NONE;
    if (is_past_limit(entry, &verdict->cases, one)) return DEPARTURE_LARGE;
    const bool has_class = verdict->factor || verdict->powers_of_two;
    const bool is_member = verdict->factor > 1 || verdict->powers_of_two ? verdict_allows_multiple(verdict, one->shape)
                                                                         : has_class || one->multiple;
    if (!is_member) return shape_is_square(one->shape) ? DEPARTURE_RAGGED : DEPARTURE_COUNT;
    return shape_is_square(one->shape) ? DEPARTURE_NONE : DEPARTURE_OBLONG;
}

// How good an example the case is. A tiny size is the worst. The best is at home, or has more than one block each way.
static int clarity(const Case *one, Departure departure) {
    const Shape shape = one->shape;
    const size_t least = shape.m && shape.m < shape.n ? shape.m : shape.n;
    if (departure == DEPARTURE_LARGE) return shape_is_square(shape);
    if (departure == DEPARTURE_RAGGED) return least > one->run.seen.result.shape.block[0] && least > 16 ? 2 : least > 2;
    return one->multiple ? 2 : least > 2;
}

// Beside a fault at home, another case matters only if it goes wrong in a further way. A sum that loses all of
// its terms leaves its total as it was, which is no further way.
static Set faults_of_its_own(Op op, const Case *one, const Case *home) {
    const Set plain = SET(FAULT_LAUNCH_REFUSED) | SET(FAULT_TIMEOUT) | SET(FAULT_OUT_OF_BOUNDS) | SET(FAULT_CRASH) |
                      (operation_is_reduction(op) ? 0 : SET(FAULT_UNWRITTEN));
    return home ? one->faults & plain & ~home->faults : one->faults;
}

// The terms that a sum leaves out may add up to 0 by chance, and it then seems only to lose fractions.
static bool may_be_coincidence(Op op, const Case *one) {
    return operation_is_reduction(op) && one->run.seen.fails_on_reals && !one->run.seen.imprecise;
}

static void consider(Op op, Verdict *verdict, const Case *one, Departure departure) {
    const Case **kept = &verdict->failures[departure];
    const int gain = *kept ? clarity(one, departure) - clarity(*kept, departure) : 1;
    if (gain > 0 || (gain == 0 && may_be_coincidence(op, *kept) && !may_be_coincidence(op, one))) *kept = one;
}

static bool is_listed(const Verdict *verdict, size_t side) {
    FOR_EACH (one, &verdict->cases)
        if (!one->neighbour && !one->strides && shape_is_square(one->shape) && one->shape.n == side) return true;
    return false;
}

// A class of multiples may only seem to hold: its members may all be powers of two, or smaller than any failure, or
// multiples of something larger.
size_t limits_side_to_confirm(const EntryPoint *entry, const Verdict *verdict) {
    size_t first_failure = 0, largest = 0;
    bool has_odd_part = false;
    if (verdict->factor < 2) return 0;
    FOR_EACH (one, &verdict->cases) {
        if (!is_usual(one) || !shape_is_square(one->shape) || is_past_limit(entry, &verdict->cases, one)) continue;
        if (case_fails(one) && (!first_failure || one->shape.n < first_failure)) first_failure = one->shape.n;
        if (case_fails(one) || !verdict_allows_multiple(verdict, one->shape)) continue;
        largest = one->shape.n > largest ? one->shape.n : largest;
        has_odd_part |= !is_power_of_two(one->shape.n / verdict->factor);
    }
    const size_t unit = launches_unit(&entry->kernel, &entry->inferred.call);
    const size_t step = unit % verdict->factor == 0 ? unit : verdict->factor;
    const size_t side = first_failure > largest ? divide_up(first_failure, step) * step : has_odd_part ? 0 : 3 * step;
    if (side && !is_listed(verdict, side)) return side;
    return is_listed(verdict, verdict->factor) ? 0 : verdict->factor;
}

void limits_find(const EntryPoint *entry, Verdict *verdict) {
    const Op op = entry->kernel.op;
    memset(verdict->failures, 0, sizeof verdict->failures);
    verdict->powers_of_two = false;
    find_class(entry, verdict);
    FOR_EACH (one, &verdict->cases)
        if (case_counts(entry, one) && case_fails(one) && departure_of(entry, verdict, one) == DEPARTURE_NONE)
            consider(op, verdict, one, DEPARTURE_NONE);
    const Case *home = verdict->failures[DEPARTURE_NONE], *mixed = NULL;
    FOR_EACH (one, &verdict->cases) {
        if (!case_counts(entry, one) || !one->faults) continue;
        const Departure departure = case_fails(one) ? departure_of(entry, verdict, one) : DEPARTURE_FILLED;
        if (departure == DEPARTURE_COUNT && !mixed) mixed = one;
        if (departure == DEPARTURE_FILLED ||
            (departure > DEPARTURE_NONE && departure < DEPARTURE_COUNT && faults_of_its_own(op, one, home)))
            consider(op, verdict, one, departure);
    }
    if (mixed && !home && !verdict->failures[DEPARTURE_RAGGED]) consider(op, verdict, mixed, DEPARTURE_RAGGED);
    if (home && home->run.seen.reads_output && !operation_is_reduction(op) && !home->run.seen.simulated.finding_count &&
        !verdict->failures[DEPARTURE_FILLED])
        verdict->failures[DEPARTURE_FILLED] = home;
}
