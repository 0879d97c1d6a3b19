#include "report/openacc.h"

// Each OpenACC variant, and the variants that do the same work without it.
static const struct {
    const char *name, *rivals[4]; // ended by NULL
} contests[] = {{"acc", {"naive", "register", "tuned"}}, {"acc-cublas", {"cublas"}}};

// The variant's point, if it passes the filters and any rival has a time too.
static const RowPoint *entrant(const Case *c, size_t contest) {
    const RowPoint *own = case_yardstick(c, contests[contest].name);
    if (!own || !case_on_track(c, own)) return NULL;
    for (const char *const *rival = contests[contest].rivals; *rival; rival++)
        if (case_yardstick(c, *rival)) return own;
    return NULL;
}

static bool tie(const RowPoint *a, const RowPoint *b) {
    return a && b && timing_verdict(a->time, b->time) == VERDICT_SAME;
}

static void add_row(Table *table, Language language, const Case *c) {
    table_text(table, shape_text(c->problem.shape).text);
    for (size_t i = 0; i < COUNT(contests); i++) {
        const RowPoint *own = entrant(c, i);
        table_text(table, number_text(language, point_ms(own)).text);
        for (const char *const *name = contests[i].rivals; *name; name++) {
            const RowPoint *rival = own ? case_yardstick(c, *name) : NULL;
            table_text(table, number_text(language, point_ms(rival)).text);
            table_text(table, tie(own, rival) ? tr(language, "tie")
                                              : times_text(language, point_ms(own) / point_ms(rival)).text);
        }
    }
}

Table openacc_table(const Slice *slice) {
    const Language language = slice->view->language;
    Table table = {0};
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Size"));
    for (size_t i = 0; i < COUNT(contests); i++) {
        table_column(&table, ALIGN_RIGHT, tr(language, "%s,\nms"), contests[i].name);
        for (const char *const *rival = contests[i].rivals; *rival; rival++) {
            table_column(&table, ALIGN_RIGHT, tr(language, "%s,\nms"), *rival);
            table_column(&table, ALIGN_RIGHT, "%s /\n%s", contests[i].name, *rival);
        }
    }
    for (const Case *c = slice->cases.items; c < slice->cases.items + slice->cases.count; c++)
        if (entrant(c, 0) || entrant(c, 1)) add_row(&table, language, c);
    return table;
}

static Phrase against(const RowPoint *own, const RowPoint *rival, Language language) {
    const Phrase label = point_label(rival, language);
    if (tie(own, rival)) return phrase(tr(language, "ties with %s"), label.text);
    return phrase(tr(language, "takes %s as long as %s"), times_text(language, own->time.ms / rival->time.ms).text,
                  label.text);
}

static void find_contest(const Slice *slice, size_t contest, Lines *lines) {
    const Language language = slice->view->language;
    for (size_t i = slice->cases.count; i-- > 0;) {
        const Case *c = &slice->cases.items[i];
        const RowPoint *own = entrant(c, contest);
        if (!own) continue;
        Phrase results = {""};
        for (const char *const *name = contests[contest].rivals; *name; name++) {
            const RowPoint *rival = case_yardstick(c, *name);
            if (rival) phrase_add(&results, tr(language, ", and "), against(own, rival, language).text);
        }
        lines_add(lines, language, TR("With OpenACC at size %s, %s %s."), shape_text(c->problem.shape).text, own->name,
                  results.text);
        if (own->rung == rung_of("acc") && slice->op == OP_GEMM)
            lines_add(lines, language,
                      TR("In gemm, acc is not the textbook loop: each lane keeps a patch of C in registers, so its "
                         "counterpart in CUDA is register."));
        return;
    }
}

// The smallest size shows it best, since there the loop itself takes the least.
static void find_fixed_cost(const Slice *slice, Lines *lines) {
    const Language language = slice->view->language;
    for (const Case *c = slice->cases.items; c < slice->cases.items + slice->cases.count; c++) {
        const RowPoint *own = entrant(c, 0);
        if (!own) continue;
        lines_add(lines, language,
                  TR("Every time of acc includes libgomp's fixed cost for each parallel region: it uploads the "
                     "arguments, and calls back to the host to free them. That is tens of microseconds or more, and "
                     "weighs most at the smallest size, %s, where the launch takes %s µs."),
                  shape_text(c->problem.shape).text, number_text(language, 1e3 * point_kernel_time(own).ms).text);
        return;
    }
}

void openacc_find(const Slice *slice, Lines *lines) {
    for (size_t i = 0; i < COUNT(contests); i++) find_contest(slice, i, lines);
    if (slice->leads) find_fixed_cost(slice, lines);
}
