// Compares the traced terms of a product's element with the right ones.
#include "bench/check/diagnose/causes.h"
#include "bench/check/diagnose/places.h"
#include "bench/user/simulate.h"
#include "core/type_facts.h"

typedef struct {
    const Diagnosis *diag;
    Problem problem;
    Product product;
    size_t element;
    const Trace *trace;
    TermRun expected;
    String name;
    Set loaded_whole;
} Comparison;

static TermRun expected_run(Product product, size_t element) {
    const size_t row = element / product.columns, column = element % product.columns;
    TermRun run = {1, product.depth};
    const bool steps = product.depth > 1;
    run.factors[product.left.operand] =
        (TracedFactor){(int)product.left.operand, (int64_t)(row * product.left.row_stride),
                       steps ? (int64_t)product.left.column_stride : 0};
    run.factors[product.right.operand] =
        (TracedFactor){(int)product.right.operand, (int64_t)(column * product.right.column_stride),
                       steps ? (int64_t)product.right.row_stride : 0};
    return run;
}

// Which term of the expected run a factor starts at, or -1 if it leaves that run.
static int64_t term_of(const TermRun *run, const TermRun *expected, int number) {
    const TracedFactor *own = &run->factors[number], *right = &expected->factors[number];
    const int64_t distance = own->index - right->index;
    if (own->array != right->array) return -1;
    if (!right->step) return distance == 0 && own->step == 0 ? 0 : -1;
    const int64_t last = (distance + own->step * (int64_t)(run->count - 1)) / right->step;
    return distance >= 0 && distance % right->step == 0 && own->step % right->step == 0 &&
                   last < (int64_t)expected->count
               ? distance / right->step
               : -1;
}

// Whether all of a run's terms are among the expected ones.
static bool is_part_of(const TermRun *run, const TermRun *expected) {
    return term_of(run, expected, 0) >= 0 && term_of(run, expected, 0) == term_of(run, expected, 1) &&
           run->factors[0].step * expected->factors[1].step == run->factors[1].step * expected->factors[0].step;
}

// The element whose whole sum a run is, or SIZE_MAX.
static size_t owner_of(Product product, const TermRun *run) {
    const size_t row = (size_t)run->factors[product.left.operand].index / product.left.row_stride;
    const size_t column = (size_t)run->factors[product.right.operand].index / product.right.column_stride;
    if (row >= product.rows || column >= product.columns || run->count != product.depth || run->coefficient != 1)
        return SIZE_MAX;
    const TermRun expected = expected_run(product, row * product.columns + column);
    return is_part_of(run, &expected) ? row * product.columns + column : SIZE_MAX;
}

static void tell_difference(const Comparison *work, SourceLine line) {
    String expected = run_text(work->diag, work->problem, &work->expected);
    if (operation(work->problem.op)->accumulates)
        string_join(&expected, tr(work->diag->language, TR(", plus ")), work->name.text);
    tell_cause(work->diag, line, "%s should be %s, and is %s", work->name.text, expected.text,
               trace_text(work->diag, work->problem, work->element, work->trace).text);
}

static String size_name(const Comparison *work, size_t value) {
    const Shape shape = work->problem.shape;
    const char *name = value == shape.k ? "k" : value == shape.m ? "m" : value == shape.n ? "n" : "";
    return stringf(*name && !shape_is_square(shape) ? "%zu (%s)" : "%zu", value, name);
}

// How a factor's index departs from the right one.
static void print_index(const Comparison *work, const TermRun *run, int number) {
    const TracedFactor *own = &run->factors[number], *right = &work->expected.factors[number];
    const int64_t length = (int64_t)problem_row_length(work->problem, (Operand)number), row = right->index / length;
    const char *name = operation(work->problem.op)->operands[number];
    const bool should_descend = right->step == length && length > 1;
    const EntryPoint *entry = work->diag->entry;
    const Storage storage = kernel_storage(&entry->kernel, &entry->inferred.call, work->problem, (Operand)number);
    const bool has_plain_rows = !storage.column_major && (int64_t)storage.pitch == length;
    int64_t stepped = 0;
    if (run->count < 2 || length == 1 || own->array != number) return;
    if (should_descend && own->step > 1 && own->index % own->step == right->index % own->step) stepped = own->step;
    const bool runs_on = own->index == right->index + length; // into the next row, as a loop that is too long does
    if (!should_descend && own->step == 1 && !runs_on && row > 0 && own->index % row == 0) stepped = own->index / row;
    if (own->step == 0)
        print_line(work->diag, "Its index into %s stays the same from term to term.", name);
    else if (should_descend ? own->step == 1 : own->step == length)
        print_line(work->diag,
                   should_descend ? TR("It reads %s transposed: along a row, where it should go down a column.")
                                  : TR("It reads %s transposed: down a column, where it should go along a row."),
                   name);
    else if (stepped > 1 && stepped != length && has_plain_rows)
        print_line(work->diag, "The rows of %s are stepped by %s, and are %s long.", name,
                   size_name(work, (size_t)stepped).text, size_name(work, (size_t)length).text);
}

static void tell_unexpected_run(const Comparison *work, const TermRun *run) {
    int number = 0;
    while (number < MAX_FACTORS && term_of(run, &work->expected, number) >= 0) number++;
    // Each factor may be among the right ones, and a tile only out of step with the other.
    for (int other = 0; other < MAX_FACTORS && number == MAX_FACTORS; other++)
        if (run->factors[other].reloaded.line && !(work->loaded_whole & SET(other))) number = other;
    const TracedFactor *factor =
        number < MAX_FACTORS && run->factors[number].loaded.line ? &run->factors[number] : NULL;
    if (!factor || run->factors[1].array == FACTOR_NONE) {
        tell_difference(work, run->multiplied.line ? run->multiplied : work->trace->stored);
        return;
    }
    if (factor->reloaded.line && (work->loaded_whole & SET(number))) {
        const int64_t first = run_first_p(work->problem, run);
        const String other = factor_text(work->diag, work->problem, run, !number, first),
                     own = factor_text(work->diag, work->problem, run, number, first);
        tell_cause(work->diag, factor->reloaded,
                   "%s multiplies %s by %s, which is loaded at %s and then read from shared memory here",
                   work->name.text, other.text, own.text,
                   cite_beside(work->diag, factor->loaded, factor->reloaded).text);
        print_line(work->diag, "It should be %s.", run_text(work->diag, work->problem, &work->expected).text);
    } else {
        tell_difference(work, factor->loaded);
        if (factor->reloaded.line)
            print_line(work->diag,
                       "Its block never loads some of the elements that it needs, so the tile is filled wrongly.");
    }
    print_index(work, run, number);
}

static void tell_missing_terms(const Comparison *work, const TermRun *run, size_t terms) {
    tell_difference(work, run->multiplied);
    if (terms == 1 && work->product.depth > 2 && term_of(run, &work->expected, 0) == (int64_t)work->product.depth - 1)
        print_line(work->diag, "It holds only the last term of its sum. Look for = where += is meant.");
    else
        print_line(work->diag,
                   "It has %zu of its %zu terms. Check the bounds and the step of the loop, and that the sum is not "
                   "started again.",
                   terms, work->product.depth);
}

// Returns false if the element is made as it should be.
static bool tell_trace(const Comparison *work) {
    const Trace *trace = work->trace;
    const TermRun *own = NULL, *foreign = NULL, *unexpected = NULL;
    size_t terms = 0;
    for (const TermRun *run = trace->runs; run < trace->runs + trace->run_count; run++) {
        if (is_prior_value(run, work->element) && run->coefficient == 1) continue;
        const bool is_own = run->coefficient == 1 && is_part_of(run, &work->expected);
        const TermRun **kind = is_own ? &own
                               : run->factors[1].array == OPERAND_SECOND && owner_of(work->product, run) != SIZE_MAX
                                   ? &foreign
                                   : &unexpected;
        if (!*kind) *kind = run;
        terms += is_own ? run->count : 0;
    }
    const ShortText other = foreign ? element_name(work->problem, owner_of(work->product, foreign)) : (ShortText){""};
    if (foreign && terms == work->product.depth) {
        tell_cause(work->diag, foreign->multiplied, "%s holds the terms of %s as well as its own", work->name.text,
                   other.text);
        print_line(work->diag, "The sum is not set to 0 again for each element.");
    } else if (unexpected) {
        tell_unexpected_run(work, unexpected);
    } else if (foreign) {
        const bool shares_a_factor =
            term_of(foreign, &work->expected, 0) >= 0 || term_of(foreign, &work->expected, 1) >= 0;
        if (shares_a_factor) return tell_unexpected_run(work, foreign), true;
        tell_cause(work->diag, trace->stored, "%s is given the value that belongs in %s", work->name.text, other.text);
    } else if (!own) {
        tell_difference(work, trace->stored);
    } else if (terms < work->product.depth && !trace->terms_left_out) {
        tell_missing_terms(work, own, terms);
    } else {
        return false;
    }
    return true;
}

static bool tell_prior_value(const Comparison *work) {
    for (const TermRun *run = work->trace->runs; run < work->trace->runs + work->trace->run_count; run++) {
        if (!is_prior_value(run, work->element)) continue;
        tell_adding_to_output(work->diag, run->factors[0].loaded.line ? run->factors[0].loaded : work->trace->stored);
        return true;
    }
    return false;
}

static bool tell_narrowing(const Comparison *work) {
    const PtxTypeFacts *narrowest = &ptx_types[work->trace->narrowest];
    if (!work->trace->narrowest || narrowest->fraction_bits + 1 >= type_precision(work->problem.type)) return false;
    tell_cause(work->diag, work->trace->narrowed, "on its way to %s, a value is converted to %s", work->name.text,
               narrowest->fraction_bits ? narrowest->name : "int");
    print_line(work->diag, "Keep the sum and the tiles in the operands' own type.");
    return true;
}

bool diagnose_by_trace(const Diagnosis *diag, const Case *one, Departure departure, bool *told, Error *error) {
    UserKernel *kernel = &diag->entry->kernel;
    const Observation *seen = &one->run.seen;
    const Call call = case_call(diag->entry, one);
    RunResult run;
    *told = false;
    if (one->run.ending != RUN_RETURNED || seen->simulated.library_calls) return true;
    if (!kernel_simulate(kernel, &call, one->shape, &(Request){.level = LEVEL_TRACE}, &run, error)) return false;
    if (run.ending != RUN_RETURNED) return true;
    const Problem problem = kernel_problem(kernel, one->shape);
    const size_t element = run.seen.traced_element;
    const bool is_product = operation(problem.op)->product;
    Comparison work = {diag,
                       problem,
                       .element = element,
                       &run.seen.trace,
                       .name = stringf("%s", element_name(problem, element).text),
                       run.seen.loaded_whole};
    if (is_product) work.product = problem_product(problem), work.expected = expected_run(work.product, element);
    const bool has_wrong_values = !seen->right_when_zeroed && (seen->error_map.wrong > 0 || !seen->error_map.unwritten);
    if (departure == DEPARTURE_FILLED)
        *told = tell_prior_value(&work);
    else if (seen->fails_on_reals)
        *told = tell_narrowing(&work);
    else if (has_wrong_values && work.trace->is_known && work.trace->stored.line)
        *told = is_product ? tell_trace(&work) : diagnose_by_terms(diag, one, &run.seen);
    // An element that is stored to may keep its value all the same, if 0 is added to it.
    if (*told || !seen->error_map.unwritten || !work.trace->stored.line || element == seen->error_map.first_unwritten)
        return true;
    tell_cause(diag, work.trace->stored, "no thread makes this store for %s",
               element_name(problem, seen->error_map.first_unwritten).text);
    print_line(diag, "Check the guard before it, and its index.");
    return *told = true;
}
