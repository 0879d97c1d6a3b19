// What was seen in a failing case.
#include "bench/check/diagnose/diagnosis.h"
#include "core/counts.h"

static const char *operand_name(const Diagnosis *diag, Set operands) {
    return operation(diag->entry->kernel.op)->operands[__builtin_ctz(operands)];
}

// A format for the unwritten elements' place, given how many rows and how many columns they fill.
static const char *unwritten_place(const ErrorMap *map, size_t rows, size_t columns) {
    if (rows && rows == columns) return rows == 1 ? TR("the last row and column") : TR("the last %zu rows and columns");
    if (rows && columns) return TR("the last %zu rows and %zu columns");
    if (rows && map->written_rows == 1) return TR("all but row 0");
    if (rows) return rows == 1 ? TR("the last row") : TR("the last %zu rows");
    if (map->written_columns == 1) return TR("all but column 0");
    return columns == 1 ? TR("the last column") : TR("the last %zu columns");
}

// Their place is named if they are all that lies beyond a written corner.
static void print_unwritten(const Diagnosis *diag, MatrixShape out, const ErrorMap *map) {
    const size_t elements = out.rows * out.columns, corner = map->written_rows * map->written_columns;
    const size_t rows = out.rows - map->written_rows, columns = out.columns - map->written_columns;
    String place = {""};
    if (corner > 0 && map->unwritten == elements - corner)
        place = stringf(tr(diag->language, unwritten_place(map, rows, columns)), rows ? rows : columns, columns);
    if (*place.text && out.columns == 1 && !operation(diag->entry->kernel.op)->product)
        place = stringf("%s", tr(diag->language, "at the end"));
    print_line(diag, "Never written: %zu of %zu elements%s.", map->unwritten, elements,
               stringf("%s%s", *place.text ? ", " : "", place.text).text);
}

static void print_map(const Diagnosis *diag, MatrixShape out, const ErrorMap *error_map) {
    static const char signs[] = {[CELL_RIGHT] = '#', [CELL_UNWRITTEN] = '.', [CELL_WRONG] = 'x'};
    const bool vector = out.columns == 1;
    const size_t down = divide_up(out.rows, error_map->cell_rows);
    const size_t across = divide_up(out.columns, error_map->cell_columns);
    putchar('\n');
    for (size_t row = 0; row < (vector ? 1 : down); row++) {
        fputs("    ", stdout);
        for (size_t column = 0; column < (vector ? down : across); column++)
            putchar(signs[error_map->map[row][column]]);
        putchar('\n');
    }
    putchar('\n');
    if (error_map->cell_rows * error_map->cell_columns == 1)
        print_line(diag, "    # right   x wrong   . never written");
    else
        print_line(diag, "    # right   x wrong   . never written; each sign is the worst of %zux%zu elements",
                   error_map->cell_rows, error_map->cell_columns);
    putchar('\n');
}

static void print_output(const Diagnosis *diag, const Case *one, bool draws) {
    const ErrorMap *error_map = &one->run.seen.error_map;
    const Problem problem = kernel_problem(&diag->entry->kernel, one->shape);
    const MatrixShape out = problem_output(problem);
    if (!error_map->unwritten && !error_map->wrong) return;
    if (!error_map->cell_rows || (error_map->wrong && operation_is_reduction(problem.op))) { // a sample, or one number
        print_line(diag, "Wrong: %s is %g and should be %g.", element_name(problem, error_map->index).text,
                   error_map->got, error_map->expected);
        return;
    }
    if (error_map->unwritten) print_unwritten(diag, out, error_map);
    if (error_map->wrong) {
        const ShortText place = element_name(problem, error_map->index);
        print_line(diag, "Wrong: %zu of %zu elements. The first is %s, which is %g and should be %g.", error_map->wrong,
                   out.rows * out.columns, place.text, error_map->got, error_map->expected);
    }
    const bool is_all_wrong = !error_map->unwritten && 10 * error_map->wrong > 9 * out.rows * out.columns;
    if (draws && !is_all_wrong && !operation_is_reduction(problem.op)) print_map(diag, out, error_map);
}

static void print_misbehaviour(const Diagnosis *diag, const Case *one) {
    const Observation *seen = &one->run.seen;
    const unsigned *block = seen->result.shape.block;
    const size_t threads = (size_t)block[0] * block[1] * block[2];
    const bool is_stopped = *one->run.message; // the simulator gives a finding instead
    if (is_stopped && one->run.ending == RUN_TIMED_OUT) print_line(diag, "It did not finish: %s.", one->run.message);
    if (is_stopped && one->run.ending == RUN_BAD_ADDRESS)
        print_line(diag, "It used an address outside any buffer (%s).", one->run.message);
    if (is_stopped && one->run.ending == RUN_CRASHED) print_line(diag, "It crashed: %s.", one->run.message);
    if (*seen->result.refusal && threads > (size_t)seen->result.thread_limit)
        print_line(diag, "CUDA refuses the launch: it has %zu threads in a block, and the limit is %d.", threads,
                   seen->result.thread_limit);
    else if (*seen->result.refusal)
        print_line(diag, "CUDA refuses the launch (%s).", seen->result.refusal);
    if (seen->guards_hit & SET(OPERAND_OUT))
        print_line(diag, "It writes past the output, %s.", operand_name(diag, SET(OPERAND_OUT)));
    if (seen->guards_hit & ~SET(OPERAND_OUT))
        print_line(diag, "It writes outside its input %s.", operand_name(diag, seen->guards_hit));
    if (seen->reads_outside) print_line(diag, "It reads past its inputs: the result depends on what lies beside them.");
    if (run_spoils_input(&one->run))
        print_line(diag, "It changes its input %s.", operand_name(diag, seen->inputs_modified));
    if (seen->varies)
        print_line(diag,
                   kernel_is_simulated(&diag->entry->kernel)
                       ? TR("Its results change between runs on the same inputs, if its threads run in another order.")
                       : TR("Its results change between runs on the same inputs."));
    if (seen->fails_on_reals && seen->right)
        print_line(diag, "It is right on small integers, but on real numbers its relative error is %.2g.", seen->error);
}

void print_symptom(const Diagnosis *diag, const Case *one, bool is_first) {
    const GemmlabShape *shape = &one->run.seen.result.shape;
    String where = stringf("%s", size_words(diag, one->shape).text);
    if (shape->block[0] || shape->grid[0])
        where = trf(diag->language, "%s, with blocks of %s in a grid of %s", where.text, sides_text(shape->block).text,
                    sides_text(shape->grid).text);
    putchar('\n');
    print_line(diag, is_first ? TR("It fails at size %s.") : TR("A further fault shows at size %s."), where.text);
    print_misbehaviour(diag, one);
    print_output(diag, one, is_first);
}
