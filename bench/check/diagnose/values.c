// What --show prints: the numbers of a small case.
#include "bench/check/diagnose/diagnosis.h"

static void print_matrix(const char *title, const Shown *shown) {
    if (!shown->rows) return;
    printf("\n%s\n", title);
    const size_t columns = shown->columns == 1 ? shown->rows : shown->columns, count = shown->rows * shown->columns;
    for (size_t i = 0; i < count; i++) {
        if (shown->values[i] == SHOWN_UNWRITTEN)
            printf(" %9s", ".");
        else
            printf(" %9.5g", shown->values[i]);
        if ((i + 1) % columns == 0) putchar('\n');
    }
}

bool print_values(const Diagnosis *diag, Error *error) {
    const UserKernel *kernel = &diag->entry->kernel;
    const Case *counterexample = diag->verdict->counterexample, *first = diag->verdict->cases.items;
    const char *const *names = operation(kernel->op)->operands;
    Case small = counterexample ? *counterexample : *first;
    const bool shows = small.run.seen.error_map.output.rows > 1 && small.run.seen.error_map.inputs[OPERAND_FIRST].rows;
    if (!shows) small.shape = kernel_fit(kernel, &diag->entry->inferred.call, shape_for(kernel->op, 4, 4, 4));
    const bool fits = small.shape.m <= SHOWN_SIDE && small.shape.n <= SHOWN_SIDE && small.shape.k <= SHOWN_SIDE;
    if (!shows && fits && small.run.ending != RUN_TIMED_OUT && !case_try(diag->entry, &small, error)) return false;
    const ErrorMap *error_map = &small.run.seen.error_map;
    putchar('\n');
    if (!error_map->output.rows) {
        print_line(diag, "There are no values to show: it does not run at a size of up to %d.", SHOWN_SIDE);
        return true;
    }
    print_line(diag, "The values at size %s:", size_words(diag, small.shape).text);
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        print_matrix(names[operand], &error_map->inputs[operand]);
    print_matrix(trf(diag->language, "Expected %s", names[OPERAND_OUT]).text, &error_map->answer);
    print_matrix(trf(diag->language, "Actual %s (a dot was never written)", names[OPERAND_OUT]).text,
                 &error_map->output);
    putchar('\n');
    return true;
}
