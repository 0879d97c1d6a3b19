// Compares an element's traced terms with those of the operation's reference, for an operation that is no product.
#include "bench/check/diagnose/causes.h"
#include "bench/check/diagnose/places.h"
#include "bench/user/simulate.h"
#include "bench/user/storage.h"

// A longer sum is not spelled out, and a far longer one is not compared.
enum { SPELLED_TERMS = 2, MOST_TERMS = 1 << 12 };

typedef struct {
    size_t indices[OPERAND_OUT];
    bool is_found;
} ExpectedTerm;

typedef struct {
    TermSink sink;
    LIST(ExpectedTerm) terms;
} Expected;

static void expect(TermSink *sink, size_t first, size_t second) {
    APPEND(&((Expected *)sink)->terms, (ExpectedTerm){{first, second}});
}

static String expected_text(const Diagnosis *diag, Problem problem, const ExpectedTerm *term) {
    TermRun run = {1, 1, {{FACTOR_NONE}, {FACTOR_NONE}}};
    for (int operand = 0, count = 0; operand < OPERAND_OUT; operand++)
        if (term->indices[operand] != NO_FACTOR)
            run.factors[count++] = (TracedFactor){operand, (int64_t)term->indices[operand]};
    return run_text(diag, problem, &run);
}

static TermRun term_at(const TermRun *run, size_t number) {
    TermRun term = *run;
    term.count = 1;
    for (TracedFactor *factor = term.factors; factor < term.factors + MAX_FACTORS; factor++)
        factor->index += factor->step * (int64_t)number, factor->step = 0;
    return term;
}

// Returns false if the term is not expected, or has been found already.
static bool mark_found(Expected *expected, const TermRun *term) {
    size_t indices[OPERAND_OUT] = {NO_FACTOR, NO_FACTOR};
    for (const TracedFactor *factor = term->factors; factor < term->factors + MAX_FACTORS; factor++) {
        if (factor->array == FACTOR_NONE) continue;
        if (factor->array >= OPERAND_OUT || indices[factor->array] != NO_FACTOR) return false;
        indices[factor->array] = (size_t)factor->index;
    }
    FOR_EACH (one, &expected->terms)
        if (!one->is_found && term->coefficient == 1 && one->indices[0] == indices[0] && one->indices[1] == indices[1])
            return one->is_found = true;
    return false;
}

// The first term that does not belong. It has a count of 0 if there is none.
static TermRun find_unexpected(Expected *expected, const Trace *trace) {
    TermRun unexpected = {0};
    for (const TermRun *run = trace->runs; run < trace->runs + trace->run_count; run++) {
        for (size_t i = 0; i < run->count && run->factors[0].array != OPERAND_OUT; i++) {
            const TermRun term = term_at(run, i);
            if (!mark_found(expected, &term) && !unexpected.count) unexpected = term;
        }
    }
    return unexpected;
}

void tell_mistake(const Diagnosis *diag, const Case *one, SourceLine line) {
    const Mistake *mistake = &operation(diag->entry->kernel.op)->mistakes[one->run.seen.pattern.mistake - 1];
    tell_cause(diag, line, "%s", tr(diag->language, mistake->cause));
    puts(tr(diag->language, mistake->cure));
}

// The terms that a sum lacks are those that nobody loads, so the fault is before the load of the others.
static void tell_unread(const Diagnosis *diag, const Trace *trace, const char *name, size_t lacked, size_t terms,
                        const char *first) {
    tell_cause(diag, trace->runs[0].factors[0].loaded, "%s lacks %zu of its %zu terms, starting with %s", name, lacked,
               terms, first);
    print_line(diag, "No thread reads %s. Check the loop's bounds or the guard before this load, and its index.",
               first);
}

static bool tell_terms(const Diagnosis *diag, Problem problem, const Observation *traced, Expected *expected) {
    const size_t element = traced->traced_element;
    const Trace *trace = &traced->trace;
    const ShortText name = element_name(problem, element);
    const TermRun unexpected = find_unexpected(expected, trace);
    const SourceLine loaded =
        unexpected.factors[0].reloaded.line ? unexpected.factors[0].reloaded : unexpected.factors[0].loaded;
    const SourceLine line = loaded.line ? loaded : trace->stored;
    const ExpectedTerm *lacking = NULL;
    size_t lacked = 0;
    String spelled = {""};
    FOR_EACH (term, &expected->terms) {
        if (!term->is_found && lacked++ == 0) lacking = term;
        if (expected->terms.count <= SPELLED_TERMS)
            string_join(&spelled, tr(diag->language, TR(", plus ")), expected_text(diag, problem, term).text);
    }
    if (!unexpected.count && (!lacking || trace->terms_left_out)) return false;
    if (*spelled.text)
        tell_cause(diag, line, "%s should be %s, and is %s", name.text, spelled.text,
                   trace_text(diag, problem, element, trace).text);
    else if (unexpected.count)
        tell_cause(diag, line, "%s has the term %s, which does not belong in it, or only once", name.text,
                   run_text(diag, problem, &unexpected).text);
    else if (operation_is_reduction(problem.op) && lacked == traced->unloaded && trace->runs[0].factors[0].loaded.line)
        tell_unread(diag, trace, name.text, lacked, expected->terms.count, expected_text(diag, problem, lacking).text);
    else
        tell_cause(diag, line, "%s lacks %zu of its %zu terms, starting with %s", name.text, lacked,
                   expected->terms.count, expected_text(diag, problem, lacking).text);
    return true;
}

bool diagnose_by_terms(const Diagnosis *diag, const Case *one, const Observation *traced) {
    const size_t element = traced->traced_element;
    const Trace *trace = &traced->trace;
    const Problem problem = kernel_problem(&diag->entry->kernel, one->shape);
    const size_t columns = problem_output(problem).columns;
    if (one->run.seen.pattern.mistake)
        return tell_mistake(diag, one, trace->run_count ? trace->runs[0].multiplied : trace->stored), true;
    if (problem_depth(problem) > MOST_TERMS) return false;
    Expected expected = {{expect}};
    operation(problem.op)->reference(problem.shape, element / columns, element % columns, &expected.sink);
    const bool told = tell_terms(diag, problem, traced, &expected);
    free(expected.terms.items);
    return told;
}

// Whether an element of the output should be just this term.
static bool belongs_at(Problem problem, size_t row, size_t column, const TermRun *term) {
    Expected expected = {{expect}};
    operation(problem.op)->reference(problem.shape, row, column, &expected.sink);
    const bool belongs = expected.terms.count == 1 && mark_found(&expected, term);
    free(expected.terms.items);
    return belongs;
}

bool print_output_step(const Diagnosis *diag, const Case *one, Error *error) {
    UserKernel *kernel = &diag->entry->kernel;
    const Problem problem = kernel_problem(kernel, one->shape);
    const MatrixShape out = problem_output(problem);
    const Call call = case_call(diag->entry, one);
    RunResult run;
    if (operation(kernel->op)->product || problem_depth(problem) != 1 || call.column_major || call.widest) return true;
    if (!kernel_simulate(kernel, &call, one->shape, &(Request){.level = LEVEL_TRACE}, &run, error)) return false;
    const Trace *trace = &run.seen.trace;
    const size_t row = run.seen.traced_element / out.rows, column = run.seen.traced_element % out.rows;
    if (run.ending != RUN_RETURNED || !trace->is_known || trace->run_count != 1 || trace->runs[0].count != 1 ||
        row * out.columns + column == run.seen.traced_element || column >= out.columns || row >= out.rows ||
        !belongs_at(problem, row, column, trace->runs))
        return true;
    const Sides sides = operand_sides(kernel->op, OPERAND_OUT);
    print_line(diag, "The rows of %s are stepped by %s, and are %s long.", operation(kernel->op)->operands[OPERAND_OUT],
               stringf("%zu (%s)", out.rows, sides.rows.text).text,
               stringf("%zu (%s)", out.columns, sides.columns.text).text);
    return true;
}
