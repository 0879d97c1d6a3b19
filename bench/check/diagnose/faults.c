// Each distinct fault in turn, and the sizes at which the function is right.
#include "bench/check/diagnose/causes.h"
#include "bench/check/verdict/limits.h"
#include "bench/user/simulate.h"

static bool diagnose(const Diagnosis *diag, const Case *one, Departure departure, Error *error) {
    bool told = false;
    if (departure != DEPARTURE_FILLED) {
        if (!diagnose_by_launch(diag, one, &told, error)) return false;
        // With no other launch that is right, its threads past the edge are a fault of their own.
        if (told && departure == DEPARTURE_NONE && !diag->entry->inferred.guess_passes)
            diagnose_by_stray_access(diag, one);
        told = told || diagnose_by_findings(diag, one, departure);
    }
    const bool is_swapped = departure == DEPARTURE_NONE && diag->verdict->fault == FAULT_SWAPPED;
    if (!told && !is_swapped && !diagnose_by_trace(diag, one, departure, &told, error)) return false;
    if (!told && (departure == DEPARTURE_FILLED || !diagnose_by_stray_access(diag, one)))
        diagnose_by_output(diag, one, departure);
    if (departure == DEPARTURE_NONE) print_layout(diag, one);
    return departure != DEPARTURE_OBLONG || print_output_step(diag, one, error);
}

// The largest square size below a failing one at which it is right, found by bisection; or 0 if no one size divides the
// right cases from the wrong ones.
static bool find_largest(const Diagnosis *diag, const Case *failure, size_t *largest, Error *error) {
    UserKernel *kernel = &diag->entry->kernel;
    size_t right = 0, wrong = failure->shape.n;
    *largest = 0;
    FOR_EACH (one, &diag->verdict->cases) {
        if (!one->tried || one->neighbour || one->strides || !shape_is_square(one->shape) ||
            !verdict_allows_multiple(diag->verdict, one->shape))
            continue;
        if (!case_fails(one) && one->shape.n > right) right = one->shape.n;
        if (case_fails(one) && one->shape.n < wrong) wrong = one->shape.n;
    }
    if (right < 4 || right > wrong || !shape_is_square(failure->shape) || diag->verdict->factor > 1 ||
        failure->run.ending != RUN_RETURNED)
        return true;
    while (wrong - right > 1) {
        const size_t side = (right + wrong) / 2;
        const Shape shape = kernel_square(kernel, &diag->entry->inferred.call, side);
        const Call call = inferred_call(kernel, &diag->entry->inferred, shape, failure->block);
        bool passes = false;
        if (!call_passes(kernel, &call, shape, &passes, error)) return false;
        *(passes ? &right : &wrong) = side;
    }
    *largest = right;
    return true;
}

// A product that takes one size for another is right where those two are equal.
static bool print_equal_sizes(const Diagnosis *diag, const Case *failure, Error *error) {
    UserKernel *kernel = &diag->entry->kernel;
    const Shape sides = failure->shape;
    const size_t longest = (size_t)fmax(fmax((double)sides.m, (double)sides.n), (double)sides.k);
    const size_t least = (size_t)fmin(fmin((double)sides.m, (double)sides.n), (double)sides.k);
    static const char *const pairs[] = {"n = k", "m = k", "m = n"};
    for (size_t odd = 0; odd < COUNT(pairs) && operation(kernel->op)->has_k; odd++) {
        bool passes = true;
        for (int is_longer = 0; is_longer < 2 && passes; is_longer++) {
            const size_t own = is_longer ? longest : least, equal = is_longer ? least : longest;
            const Shape shape =
                shape_for(kernel->op, odd == 0 ? own : equal, odd == 1 ? own : equal, odd == 2 ? own : equal);
            const Call call = inferred_call(kernel, &diag->entry->inferred, shape, failure->block);
            passes = kernel_takes(kernel, &call, shape, &(Error){0});
            if (passes && !call_passes(kernel, &call, shape, &passes, error)) return false;
        }
        if (passes) print_line(diag, "It is right when %s.", pairs[odd]);
    }
    return true;
}

static bool print_limit(const Diagnosis *diag, const Case *one, Departure departure, Error *error) {
    const Verdict *verdict = diag->verdict;
    const bool fails_at_home = verdict->failures[DEPARTURE_NONE];
    size_t largest = 0;
    if ((departure == DEPARTURE_NONE || departure == DEPARTURE_LARGE) && !one->decisive &&
        verdict->fault != FAULT_RACE && !find_largest(diag, one, &largest, error))
        return false;
    if (largest) print_line(diag, "It is right up to size %zu.", largest);
    if (departure == DEPARTURE_OBLONG && !fails_at_home && !print_equal_sizes(diag, one, error)) return false;
    if (departure == DEPARTURE_GRID)
        print_line(diag, "It is right only while the grid covers the output, so that no thread strides.");
    if (fails_at_home || departure != DEPARTURE_RAGGED) return true;
    if (verdict->powers_of_two)
        print_line(diag, "It is right at powers of two.");
    else if (verdict->factor == 2)
        print_line(diag, "It is right at even sizes.");
    else if (verdict->factor > 2)
        print_line(diag, "It is right at sizes that are multiples of %zu.", verdict->factor);
    return true;
}

bool print_faults(const Diagnosis *diag, Error *error) {
    const Verdict *verdict = diag->verdict;
    const UserKernel *kernel = &diag->entry->kernel;
    const InferredCall *inferred = &diag->entry->inferred;
    const bool host_first = verdict->fault == FAULT_HOST_CODE && verdict->kind == VERDICT_WRONG;
    if (host_first) print_host_faults(diag);
    if (host_first && (!kernel->function->is_global || host_faults_blame_launch(&verdict->host_faults))) return true;
    const Case *last = NULL;
    for (Departure departure = 0; departure < DEPARTURE_COUNT; departure++) {
        const Case *one = verdict->failures[departure];
        if (!one) continue;
        if (departure != DEPARTURE_FILLED || !last) print_symptom(diag, one, !last);
        if (!diagnose(diag, one, departure, error) || !print_limit(diag, one, departure, error)) return false;
        last = one;
    }
    if (last && kernel->function->is_global && inferred->score.grade < GRADE_PARTLY &&
        inferred->own.scope == OWN_NONE && !kernel->file->grid && !kernel_can_simulate(kernel))
        print_line(diag, "None of the usual launches made it right. If it needs another, give --block and --grid.");
    if (!host_first) print_host_faults(diag);
    return true;
}
