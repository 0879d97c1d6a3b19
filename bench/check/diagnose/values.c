// What --show prints: the numbers of a small case.
#include "bench/check/diagnose/diagnosis.h"

static void tell_matrix(const char *title, const Shown *shown) {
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

bool tell_values(const Telling *telling, Error *error) {
    const Subject *subject = &telling->choice->subject;
    const Case *exhibit = telling->verdict->exhibit, *first = telling->verdict->cases.items;
    const char *const *names = operation(subject->op)->operands;
    Case small = exhibit ? *exhibit : *first;
    const bool shows =
        small.sighting.seen.portrait.output.rows > 1 && small.sighting.seen.portrait.inputs[OPERAND_FIRST].rows;
    if (!shows)
        small.shape = call_fit(&telling->choice->settled.call, &subject->program->defines, subject->op,
                               shape_for(subject->op, 4, 4, 4));
    const bool fits = small.shape.m <= SHOWN_SIDE && small.shape.n <= SHOWN_SIDE && small.shape.k <= SHOWN_SIDE;
    if (!shows && fits && small.sighting.ending != ENDING_TIMED_OUT && !case_try(telling->choice, &small, error))
        return false;
    const Portrait *portrait = &small.sighting.seen.portrait;
    putchar('\n');
    if (!portrait->output.rows) {
        tell(telling, "There are no values to show: it does not run at a size of up to %d.", SHOWN_SIDE);
        return true;
    }
    tell(telling, "The values at size %s:", shape_text(small.shape).text);
    for (Operand operand = 0; operand < OPERAND_COUNT; operand++)
        tell_matrix(names[operand], &portrait->inputs[operand]);
    tell_matrix(string_format(tr(telling->language, "Expected %s"), names[OPERAND_OUT]).text, &portrait->answer);
    tell_matrix(string_format(tr(telling->language, "Actual %s (a dot was never written)"), names[OPERAND_OUT]).text,
                &portrait->output);
    putchar('\n');
    return true;
}
