// What was seen in the smallest failing case.
#include "bench/check/diagnose/diagnosis.h"
#include "core/counts.h"

static const char *operand_name(const Telling *telling, Set operands) {
    return operation(telling->choice->subject.op)->operands[__builtin_ctz(operands)];
}

// Where the unwritten elements are, if they are all that lies beyond a corner.
static void tell_unwritten(const Telling *telling, Product product, const Portrait *portrait) {
    const size_t elements = product.rows * product.columns;
    const size_t rows = product.rows - portrait->written_rows, columns = product.columns - portrait->written_columns;
    const bool corner = portrait->unwritten == elements - portrait->written_rows * portrait->written_columns;
    const char *format = portrait->unwritten == elements || !corner ? NULL
                         : rows && columns && rows == columns
                             ? (rows == 1 ? TR("the last row and column") : TR("the last %zu rows and columns"))
                         : rows && columns                     ? TR("the last %zu rows and %zu columns")
                         : rows && portrait->written_rows == 1 ? TR("all but row 0")
                         : rows                           ? (rows == 1 ? TR("the last row") : TR("the last %zu rows"))
                         : portrait->written_columns == 1 ? TR("all but column 0")
                         : columns == 1                   ? TR("the last column")
                                                          : TR("the last %zu columns");
    char where[160] = "";
    if (format) append_text(where, sizeof where, ", ");
    if (format) append_text(where, sizeof where, tr(telling->language, format), rows ? rows : columns, columns);
    tell(telling, "Never written: %zu of %zu elements%s.", portrait->unwritten, elements, where);
}

static void tell_map(const Telling *telling, Product product, const Portrait *portrait) {
    const bool vector = product.columns == 1;
    const size_t down = divide_up(product.rows, portrait->cell_rows);
    const size_t across = divide_up(product.columns, portrait->cell_columns);
    putchar('\n');
    for (size_t row = 0; row < (vector ? 1 : down); row++) {
        fputs("    ", stdout);
        for (size_t column = 0; column < (vector ? down : across); column++) putchar("#.x"[portrait->map[row][column]]);
        putchar('\n');
    }
    putchar('\n');
    if (portrait->cell_rows * portrait->cell_columns == 1)
        tell(telling, "    # right   x wrong   . never written");
    else
        tell(telling, "    # right   x wrong   . never written; each sign is the worst of %zux%zu elements",
             portrait->cell_rows, portrait->cell_columns);
    putchar('\n');
}

static void tell_output(const Telling *telling, const Case *one) {
    const Portrait *portrait = &one->sighting.seen.portrait;
    const Product product = problem_product(subject_problem(&telling->choice->subject, one->shape));
    if (!portrait->unwritten && !portrait->wrong) return;
    if (portrait->unwritten) tell_unwritten(telling, product, portrait);
    if (portrait->wrong) {
        ShortText place = {""};
        append_text(place.text, sizeof place.text, "%s[%zu]", operand_name(telling, SET(OPERAND_OUT)),
                    portrait->index / product.columns);
        if (product.columns > 1) append_text(place.text, sizeof place.text, "[%zu]", portrait->index % product.columns);
        tell(telling, "Wrong: %zu of %zu elements. The first is %s, which is %g and should be %g.", portrait->wrong,
             product.rows * product.columns, place.text, portrait->got, portrait->expected);
    }
    tell_map(telling, product, portrait);
}

static void tell_misbehaviour(const Telling *telling, const Case *one) {
    const Observation *seen = &one->sighting.seen;
    const unsigned *block = seen->result.shape.block;
    const size_t threads = (size_t)block[0] * block[1] * block[2];
    if (one->sighting.ending == ENDING_TIMED_OUT) tell(telling, "It did not finish: %s.", one->sighting.message);
    if (one->sighting.ending == ENDING_BAD_ADDRESS)
        tell(telling, "It used an address outside any buffer (%s).", one->sighting.message);
    if (one->sighting.ending == ENDING_CRASHED) tell(telling, "It crashed: %s.", one->sighting.message);
    if (*seen->result.refusal && threads > (size_t)seen->result.thread_limit)
        tell(telling, "The GPU refuses the launch: it has %zu threads in a block, and the limit is %d.", threads,
             seen->result.thread_limit);
    else if (*seen->result.refusal)
        tell(telling, "The GPU refuses the launch (%s).", seen->result.refusal);
    if (seen->guards_hit & SET(OPERAND_OUT))
        tell(telling, "It writes past the output, %s.", operand_name(telling, SET(OPERAND_OUT)));
    if (seen->guards_hit & ~SET(OPERAND_OUT))
        tell(telling, "It writes outside its input %s.", operand_name(telling, seen->guards_hit));
    if (seen->reads_outside) tell(telling, "It reads past its inputs: the result depends on what lies beside them.");
    if (seen->inputs_modified) tell(telling, "It changes its input %s.", operand_name(telling, seen->inputs_modified));
    if (seen->varies) tell(telling, "Its results change between runs on the same inputs.");
    if (seen->fails_on_reals)
        tell(telling, "It is right on small integers, but on real numbers its relative error is %.2g.", seen->error);
}

static void tell_sanitizer(const Telling *telling) {
    const SanitizerReport *report = &telling->verdict->sanitizer;
    const Place *places = report->places;
    if (!report->found) return;
    if (telling->verdict->fault != FAULT_RACE && places[0].line)
        tell(telling, "compute-sanitizer finds the first stray access at %s:%zu.", places[0].file, places[0].line);
    else if (telling->verdict->fault == FAULT_RACE && places[1].line)
        tell(telling, "compute-sanitizer finds a race in shared memory between %s:%zu and %s:%zu.", places[0].file,
             places[0].line, places[1].file, places[1].line);
    else if (telling->verdict->fault == FAULT_RACE)
        tell(telling, "compute-sanitizer finds a race in shared memory.");
}

void tell_symptom(const Telling *telling) {
    const Case *one = telling->verdict->exhibit;
    putchar('\n');
    if (one) {
        const GemmlabShape *shape = &one->sighting.seen.result.shape;
        if (shape->block[0] || shape->grid[0])
            tell(telling, "Smallest failing case: size %s, with blocks of %s in a grid of %s.",
                 shape_text(one->shape).text, sides_text(shape->block).text, sides_text(shape->grid).text);
        else
            tell(telling, "Smallest failing case: size %s.", shape_text(one->shape).text);
        tell_misbehaviour(telling, one);
    }
    tell_sanitizer(telling);
    if (one) tell_output(telling, one);
}
