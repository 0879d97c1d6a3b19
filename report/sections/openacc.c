#include "report/sections/openacc.h"

typedef enum { CONTEST_ACC, CONTEST_ACC_CUBLAS, CONTEST_COUNT } Contest;

// Each OpenACC variant, and the variants that do the same work without it.
static const struct {
    const char *name, *rivals[4]; // ended by NULL
} contests[CONTEST_COUNT] = {
    [CONTEST_ACC] = {"acc", {"naive", "register", "tuned"}},
    [CONTEST_ACC_CUBLAS] = {"acc-cublas", {"cublas"}},
};

// The variant's point, if it passes the filters and any rival has a time too.
static const RowPoint *entrant(const Case *c, Contest contest) {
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
    for (Contest i = CONTEST_ACC; i < CONTEST_COUNT; i++) {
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
    for (Contest i = CONTEST_ACC; i < CONTEST_COUNT; i++) {
        table_column(&table, ALIGN_RIGHT, tr(language, "%s,\nms"), contests[i].name);
        for (const char *const *rival = contests[i].rivals; *rival; rival++) {
            table_column(&table, ALIGN_RIGHT, tr(language, "%s,\nms"), *rival);
            table_column(&table, ALIGN_RIGHT, "%s /\n%s", contests[i].name, *rival);
        }
    }
    for (const Case *c = slice->cases.items; c < slice->cases.items + slice->cases.count; c++)
        if (entrant(c, CONTEST_ACC) || entrant(c, CONTEST_ACC_CUBLAS)) add_row(&table, language, c);
    return table;
}

static String against(const RowPoint *own, const RowPoint *rival, Language language) {
    const String label = point_label(rival, language);
    if (tie(own, rival)) return string_format(tr(language, "ties with %s"), label.text);
    return string_format(tr(language, "takes %s as long as %s"),
                         times_text(language, own->time.ms / rival->time.ms).text, label.text);
}

static void find_contest(const Slice *slice, Contest contest, Lines *lines) {
    const Language language = slice->view->language;
    for (size_t i = slice->cases.count; i-- > 0;) {
        const Case *c = &slice->cases.items[i];
        const RowPoint *own = entrant(c, contest);
        if (!own) continue;
        String results = {""};
        for (const char *const *name = contests[contest].rivals; *name; name++) {
            const RowPoint *rival = case_yardstick(c, *name);
            if (rival) string_join(&results, tr(language, ", and "), against(own, rival, language).text);
        }
        lines_add(lines, language, TR("With OpenACC at size %s, %s %s."), shape_text(c->problem.shape).text, own->name,
                  results.text);
        if (contest == CONTEST_ACC && slice->op == OP_GEMM)
            lines_add(lines, language,
                      TR("In gemm, acc is not the textbook loop: each lane keeps a patch of C in registers, so its "
                         "counterpart in CUDA is register."));
        return;
    }
}

static bool has_acc(const Slice *slice) {
    for (const Case *c = slice->cases.items; c < slice->cases.items + slice->cases.count; c++)
        if (entrant(c, CONTEST_ACC)) return true;
    return false;
}

void openacc_find(const Slice *slice, Lines *lines) {
    for (Contest i = CONTEST_ACC; i < CONTEST_COUNT; i++) find_contest(slice, i, lines);
    if (slice->leads && has_acc(slice))
        lines_add(lines, slice->view->language,
                  TR("The kernel time of acc is that of its kernels alone. What libgomp spends on each parallel "
                     "region is in the whole trip, the time with transfers."));
}
