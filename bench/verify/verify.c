#include "bench/verify/verify.h"

#include <stdatomic.h>
#include <stdio.h>

#include "core/type_facts.h"

// A term is the product of two numbers uniform in [-1, 1], so its standard deviation is 1/3.
static const double TERM = 1.0 / 3;

// How many error units `count` elements may be off on average: 16 for one alone, falling to 2 as luck evens out.
static double units_allowed(size_t count) { return 2 + 14 / sqrt((double)count); }

// Adding k terms one by one, the worst order in common use, leaves an error of about 0.3·u·k·TERM, where u is the
// sum's unit roundoff: k roundings, each of a partial sum near √k·TERM, add like a random walk.
static double error_unit(const Inputs *inputs) {
    const Type type = inputs->problem.type;
    const int summed = type_precision(type_facts(type)->summed_in), kept = inputs_precision(inputs);
    if (inputs->kind == INPUTS_EXACT || summed == 0 || problem_flops(inputs->problem) == 0) return 0;
    const double depth = (double)problem_depth(inputs->problem), typical = TERM * sqrt(depth);
    const double summing = ldexp(TERM * (depth + 4), -summed);
    // Rounding the operands, or a narrow result, to fewer bits costs the same share of a typical element at any depth.
    const double narrowing = kept < summed ? ldexp(typical, -kept) : 0;
    // Tensor cores round their sums towards zero, once for every few terms, and errors of one sign do not cancel.
    const double drift = kept <= HALF_PRECISION ? ldexp(typical * depth / 32, -summed) : 0;
    return summing + narrowing + drift;
}

static void point_at(const Inputs *inputs, const void *got, size_t index, Findings *findings) {
    findings->index = index;
    findings->got = value_at(inputs->problem.type, got, index);
    findings->expected = (double)reference_at(inputs, index);
}

static void compare_sampled(const Inputs *inputs, const SampledElements *sampled, const void *got, Findings *findings) {
    long double off = 0, size = 0, worst = -1;
    size_t worst_index = 0;
    for (size_t i = 0; i < sampled->count; i++) {
        const long double difference = value_at(inputs->problem.type, got, sampled->index[i]) - sampled->value[i];
        off += difference * difference;
        size += sampled->value[i] * sampled->value[i];
        if (fabsl(difference) > worst) worst = fabsl(difference), worst_index = sampled->index[i];
    }
    findings->error = off == 0 ? 0 : (double)sqrtl(off / size);

    const double average = sqrt((double)off / (double)sampled->count), unit = error_unit(inputs);
    if (average <= unit * units_allowed(sampled->count)) return;
    const double typical = TERM * sqrt((double)problem_depth(inputs->problem));
    findings->differs = true;
    const double small_share = fmax(0.01, ldexp(16, -inputs_precision(inputs))); // in bf16, 0.01 is still allowed
    // One term lost from a very long sum is a small share of it too. So the error must also be well under a term.
    findings->imprecise = unit > 0 && average < fmin(small_share * typical, TERM / units_allowed(sampled->count));
    point_at(inputs, got, worst_index, findings);
}

static void find_worst_in_row(const Inputs *inputs, const void *got, size_t row, Findings *findings) {
    const size_t columns = problem_output(inputs->problem).columns;
    size_t worst_index = row * columns;
    long double worst = 0;
    for (size_t index = row * columns; index < (row + 1) * columns; index++) {
        const long double off = fabsl(value_at(inputs->problem.type, got, index) - reference_at(inputs, index));
        if (off > worst) worst = off, worst_index = index;
    }
    point_at(inputs, got, worst_index, findings);
}

static void count_holes(const Inputs *inputs, const void *got, Findings *findings) {
    static const uint32_t poison[] = {POISON, POISON};
    const Type type = inputs->problem.type;
    const size_t size = type_size(type), elements = problem_elements(inputs->problem, OPERAND_OUT);
    for (size_t i = 0; i < elements; i++) {
        const bool unwritten = memcmp((const char *)got + i * size, poison, size) == 0;
        if (!unwritten && isfinite(value_at(type, got, i))) continue;
        if (findings->unwritten == 0 && (unwritten || findings->not_finite == 0)) point_at(inputs, got, i, findings);
        ++*(unwritten ? &findings->unwritten : &findings->not_finite);
    }
}

typedef struct {
    const Inputs *inputs;
    const void *got;
    double tolerance;
    atomic_size_t first_bad;
} ComparisonTask;

static void compare_range(void *context, size_t begin, size_t end) {
    ComparisonTask *task = context;
    const Type type = task->inputs->problem.type;
    size_t i = begin;
    while (i < end && fabs(value_at(type, task->got, i) - task->inputs->answer[i]) <= task->tolerance) i++;
    for (size_t known = task->first_bad;
         i < end && i < known && !atomic_compare_exchange_weak(&task->first_bad, &known, i);)
        continue;
}

// One unlucky row or element in billions must pass too, so each gets half as much again.
size_t verify_first_bad_row(const Inputs *inputs, const void *got) {
    const size_t columns = problem_output(inputs->problem).columns;
    if (!inputs->answer) return checksums_first_bad_row(inputs, got, 1.5 * units_allowed(columns) * error_unit(inputs));
    ComparisonTask task = {inputs, got, 1.5 * units_allowed(1) * error_unit(inputs), NO_ROW};
    parallel_for(inputs->team, problem_elements(inputs->problem, OPERAND_OUT), 1, compare_range, &task);
    return task.first_bad == NO_ROW ? NO_ROW : task.first_bad / columns;
}

void verify_output(const Inputs *inputs, const SampledElements *sampled, const void *got, Findings *findings) {
    compare_sampled(inputs, sampled, got, findings);
    const size_t row = verify_first_bad_row(inputs, got);
    if (row != NO_ROW) {
        findings->differs = true;
        find_worst_in_row(inputs, got, row, findings);
    }
    if (findings->differs) count_holes(inputs, got, findings);
}

bool verify_needs_exact_inputs(Problem problem) {
    // At this depth the limit for f32 is half the error of TF32. A reduction's one element has the widest limit of all.
    return problem.type == TYPE_F32 && (problem_depth(problem) > 500000 || operation_is_reduction(problem.op));
}

static const char *first_buffer_name(Problem problem, Set buffers) {
    const int buffer = __builtin_ctz(buffers);
    return buffer == BUFFER_SCRATCH ? "its scratch memory" : operation(problem.op)->operands[buffer];
}

static Reason explain_output(const Findings *findings, Problem problem, char *note, size_t size) {
    const size_t elements = problem_elements(problem, OPERAND_OUT);
    const ShortText place = element_name(problem, findings->index);
    if (findings->unwritten) {
        snprintf(note, size, "%zu of %zu elements were not written, starting with %s", findings->unwritten, elements,
                 place.text);
        return REASON_UNWRITTEN;
    }
    if (findings->not_finite) {
        snprintf(note, size, "%zu of %zu elements are NaN or infinite, starting with %s", findings->not_finite,
                 elements, place.text);
        return REASON_NOT_FINITE;
    }
    if (findings->imprecise) {
        snprintf(note, size, "a relative error of %.2g is too large for %s", findings->error,
                 word_name(&type_words, problem.type));
        return REASON_LOW_PRECISION;
    }
    snprintf(note, size, "%s is %.10g and should be %.10g", place.text, findings->got, findings->expected);
    return REASON_MISMATCH;
}

Reason findings_explain(const Findings *findings, Problem problem, char *note, size_t size) {
    if (findings->guards_hit) {
        snprintf(note, size, "it wrote outside %s", first_buffer_name(problem, findings->guards_hit));
        return REASON_OUT_OF_BOUNDS;
    }
    if (findings->inputs_modified) {
        snprintf(note, size, "it changed its input %s", first_buffer_name(problem, findings->inputs_modified));
        return REASON_MODIFIED_INPUT;
    }
    return findings->differs ? explain_output(findings, problem, note, size) : REASON_NONE;
}
