#include "bench/check/diagnose/places.h"

#include <string.h>

static int64_t row_length(Problem problem, Operand operand) { return (int64_t)problem_row_length(problem, operand); }

static String operand_element_text(const EntryPoint *entry, Problem problem, Operand operand, int64_t offset) {
    const char *name = operation(problem.op)->operands[operand];
    const Storage storage = kernel_storage(&entry->kernel, &entry->inferred.call, problem, operand);
    const long long index = offset / (int64_t)type_size(storage.type), pitch = (long long)storage.pitch;
    if (pitch == 1 || index < 0) return stringf("%s[%lld]", name, index);
    const long long line = index / pitch, along = index % pitch;
    return stringf("%s[%lld][%lld]", name, storage.column_major ? along : line, storage.column_major ? line : along);
}

static Operand operand_at(Problem problem, const Place *place) {
    Operand operand = 0;
    while (operand < OPERAND_COUNT && (place->space != SPACE_GLOBAL || !*place->name.text ||
                                       strcmp(place->name.text, operation(problem.op)->operands[operand]) != 0))
        operand++;
    return operand;
}

enum { MOST_DIMENSIONS = 3 };

typedef struct {
    int64_t lengths[MOST_DIMENSIONS], elements;
    int count; // 0 if they are unknown
} Dimensions;

// A variable's first mention is its declaration.
static Dimensions dimensions_of(const UserKernel *kernel, const Place *place) {
    FOR_EACH (item, &kernel->needs.items) {
        const Token *token = *place->name.text ? span_find((*item)->whole, place->name.text) : NULL;
        if (!token) continue;
        const Scope scope = {&kernel->program->outline, (*item)->name ? *item : NULL, token};
        Dimensions found = {.elements = 1};
        for (token++; token_is(token, "[") && found.count < MOST_DIMENSIONS;
             token = token_closer(token, (*item)->whole.end) + 1) {
            double length = 0;
            if (!resolve_constant(scope, token_inside(token, (*item)->whole.end), &length) || length < 1 ||
                length > 0x1p20)
                return (Dimensions){0};
            found.elements *= found.lengths[found.count++] = (int64_t)length;
        }
        return place->size && (int64_t)place->size % found.elements == 0 ? found : (Dimensions){0};
    }
    return (Dimensions){0};
}

static String name_of(const Diagnosis *diag, const Place *place) {
    if (place->space == SPACE_LOCAL) return stringf("%s", tr(diag->language, "a local array"));
    if (*place->name.text) return stringf("`%s`", place->name.text);
    return place->space == SPACE_SHARED ? stringf("%s", tr(diag->language, "shared memory"))
                                        : stringf("%s", tr(diag->language, "a buffer"));
}

String place_text(const Diagnosis *diag, Problem problem, const Place *place, int64_t offset) {
    const Operand operand = operand_at(problem, place);
    if (operand < OPERAND_COUNT) return operand_element_text(diag->entry, problem, operand, offset);
    const Dimensions dimensions = dimensions_of(&diag->entry->kernel, place);
    if (!dimensions.count || offset < 0)
        return trf(diag->language, "byte %lld of %s", (long long)offset, name_of(diag, place).text);
    String text = stringf("%s", place->name.text);
    int64_t step = dimensions.elements, index = offset / ((int64_t)place->size / dimensions.elements);
    for (int i = 0; i < dimensions.count; i++, index %= step) {
        step /= dimensions.lengths[i];
        append_text(text.text, sizeof text.text, "[%lld]", (long long)(index / step));
    }
    return text;
}

String place_extent_text(const Diagnosis *diag, Problem problem, const Place *place) {
    const Operand operand = operand_at(problem, place);
    if (operand < OPERAND_COUNT) {
        const size_t length = problem_row_length(problem, operand);
        const bool has_parts = operand == OPERAND_OUT && diag->entry->inferred.call.has_partial_sums;
        const size_t elements = has_parts ? place->size / type_size(problem.type) : problem_elements(problem, operand);
        return length == 1 ? trf(diag->language, "%s has %zu elements", place->name.text, elements)
                           : trf(diag->language, "%s is %zux%zu", place->name.text, elements / length, length);
    }
    const Dimensions dimensions = dimensions_of(&diag->entry->kernel, place);
    String declared = stringf("%s", place->name.text);
    for (int i = 0; i < dimensions.count; i++)
        append_text(declared.text, sizeof declared.text, "[%lld]", (long long)dimensions.lengths[i]);
    return dimensions.count ? trf(diag->language, "it is declared as %s", declared.text)
                            : trf(diag->language, "that has %zu bytes", place->size);
}

static ShortText coordinates(const unsigned place[AXES]) {
    return short_text(place[2] ? "(%u, %u, %u)" : "(%u, %u)", place[0], place[1], place[2]);
}

String thread_text(const Diagnosis *diag, const Site *site) {
    return trf(diag->language, "thread %s of block %s", coordinates(site->thread).text, coordinates(site->block).text);
}

// An index that is `start` when p is `first`.
static ShortText index_text(int64_t start, int64_t step, int64_t first) {
    const long long rest = start - step * first;
    if (step == 0) return short_text("%lld", (long long)start);
    const ShortText varying = step == 1 ? short_text("p") : short_text("%lld·p", (long long)step);
    return rest == 0 ? varying : short_text("%.30s %c %lld", varying.text, rest < 0 ? '-' : '+', llabs(rest));
}

static bool stays_in_row(const TracedFactor *factor, size_t count, int64_t length) {
    const int64_t last = factor->index % length + factor->step * (int64_t)(count - 1);
    return last >= 0 && last < length;
}

int64_t run_first_p(Problem problem, const TermRun *run) {
    for (const TracedFactor *factor = run->factors; factor < run->factors + MAX_FACTORS; factor++) {
        if (factor->array >= OPERAND_COUNT) continue;
        const int64_t length = row_length(problem, (Operand)factor->array);
        if (factor->step == length) return factor->index / length;
        if (factor->step == 1 && stays_in_row(factor, run->count, length)) return factor->index % length;
    }
    return 0;
}

String factor_text(const Diagnosis *diag, Problem problem, const TermRun *run, int number, int64_t first) {
    const TracedFactor *factor = &run->factors[number];
    if (factor->array == FACTOR_UNWRITTEN) return stringf("%s", tr(diag->language, "(a value that nobody wrote)"));
    if (factor->array == FACTOR_OUTSIDE) return stringf("%s", tr(diag->language, "(a value from outside its array)"));
    if (factor->array == FACTOR_NONE) return (String){""};
    const char *name = operation(problem.op)->operands[factor->array];
    const int64_t length = row_length(problem, (Operand)factor->array), step = factor->step;
    if (factor->array == OPERAND_FIRST && operation(problem.op)->first_is_scalar) return stringf("%s", name);
    const bool walks_down = step % length == 0;
    if (length == 1 || (!walks_down && !stays_in_row(factor, run->count, length)))
        return stringf("%s[%s]", name, index_text(factor->index, step, first).text);
    return stringf("%s[%s][%s]", name, index_text(factor->index / length, walks_down ? step / length : 0, first).text,
                   index_text(factor->index % length, walks_down ? 0 : step, first).text);
}

String run_text(const Diagnosis *diag, Problem problem, const TermRun *run) {
    const int64_t first = run_first_p(problem, run);
    String term =
        run->coefficient == 1 && run->factors[0].array != FACTOR_NONE ? (String){""} : stringf("%g", run->coefficient);
    for (int i = 0; i < MAX_FACTORS; i++) string_join(&term, "·", factor_text(diag, problem, run, i, first).text);
    if (run->count == 1) return term;
    return trf(diag->language, "the sum of %s for p = %lld..%lld", term.text, (long long)first,
               (long long)first + (long long)run->count - 1);
}

bool is_prior_value(const TermRun *run, size_t element) {
    return run->count == 1 && run->factors[0].array == OPERAND_OUT && run->factors[1].array == FACTOR_NONE &&
           run->factors[0].index == (int64_t)element;
}

String trace_text(const Diagnosis *diag, Problem problem, size_t element, const Trace *trace) {
    enum { RUNS_SHOWN = 3 };
    String text = {""};
    size_t shown = 0, left_out = trace->terms_left_out;
    for (const TermRun *run = trace->runs; run < trace->runs + trace->run_count; run++) {
        if (is_prior_value(run, element) && !operation(problem.op)->accumulates) continue;
        if (shown++ < RUNS_SHOWN)
            string_join(&text, tr(diag->language, TR(", plus ")), run_text(diag, problem, run).text);
        else
            left_out += run->count;
    }
    return left_out     ? trf(diag->language, "%s, plus %zu more terms", text.text, left_out)
           : *text.text ? text
                        : (String){"0"};
}
