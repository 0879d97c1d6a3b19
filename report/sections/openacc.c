#include "report/sections/openacc.h"

typedef enum { PAIRING_ACC, PAIRING_ACC_CUBLAS, PAIRING_COUNT } Pairing;

// Each OpenACC variant, and the variants that do the same work without it.
static const struct {
    const char *name, *rivals[4]; // ended by NULL
} pairings[PAIRING_COUNT] = {
    [PAIRING_ACC] = {"acc", {"naive", "register", "tuned"}},
    [PAIRING_ACC_CUBLAS] = {"acc-cublas", {"cublas"}},
};

// The variant's point, if it passes the filters and any rival has a time too.
static const RowPoint *paired_point(const SizeGroup *c, Pairing pairing) {
    const RowPoint *own = group_yardstick(c, pairings[pairing].name);
    if (!own || !group_on_track(c, own)) return NULL;
    for (const char *const *rival = pairings[pairing].rivals; *rival; rival++)
        if (group_yardstick(c, *rival)) return own;
    return NULL;
}

static bool tie(const RowPoint *a, const RowPoint *b) {
    return a && b && timing_compare(a->time, b->time) == TIME_SAME;
}

static void add_row(Table *table, Language language, const SizeGroup *c) {
    table_text(table, shape_text(c->problem.shape).text);
    for (Pairing i = PAIRING_ACC; i < PAIRING_COUNT; i++) {
        const RowPoint *own = paired_point(c, i);
        table_text(table, number_text(language, point_ms(own)).text);
        for (const char *const *name = pairings[i].rivals; *name; name++) {
            const RowPoint *rival = own ? group_yardstick(c, *name) : NULL;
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
    for (Pairing i = PAIRING_ACC; i < PAIRING_COUNT; i++) {
        table_column(&table, ALIGN_RIGHT, tr(language, "%s,\nms"), pairings[i].name);
        for (const char *const *rival = pairings[i].rivals; *rival; rival++) {
            table_column(&table, ALIGN_RIGHT, tr(language, "%s,\nms"), *rival);
            table_column(&table, ALIGN_RIGHT, "%s /\n%s", pairings[i].name, *rival);
        }
    }
    FOR_EACH (c, &slice->groups)
        if (paired_point(c, PAIRING_ACC) || paired_point(c, PAIRING_ACC_CUBLAS)) add_row(&table, language, c);
    return table;
}

static String against(const RowPoint *own, const RowPoint *rival, Language language) {
    const String label = point_label(rival, language);
    if (tie(own, rival)) return trf(language, "ties with %s", label.text);
    return trf(language, "takes %s as long as %s", times_text(language, own->time.ms / rival->time.ms).text,
               label.text);
}

static void find_pairing(const Slice *slice, Pairing pairing, Lines *lines) {
    const Language language = slice->view->language;
    for (size_t i = slice->groups.count; i-- > 0;) {
        const SizeGroup *c = &slice->groups.items[i];
        const RowPoint *own = paired_point(c, pairing);
        if (!own) continue;
        String results = {""};
        for (const char *const *name = pairings[pairing].rivals; *name; name++) {
            const RowPoint *rival = group_yardstick(c, *name);
            if (rival) string_join(&results, tr(language, ", and "), against(own, rival, language).text);
        }
        lines_add(lines, language, TR("With OpenACC at size %s, %s %s."), shape_text(c->problem.shape).text, own->name,
                  results.text);
        if (pairing == PAIRING_ACC && slice->op == OP_GEMM)
            lines_add(lines, language,
                      TR("In gemm, acc is not the textbook loop: each lane keeps a patch of C in registers, so its "
                         "counterpart in CUDA is register."));
        return;
    }
}

static bool has_acc(const Slice *slice) {
    FOR_EACH (c, &slice->groups)
        if (paired_point(c, PAIRING_ACC)) return true;
    return false;
}

void openacc_find(const Slice *slice, Lines *lines) {
    for (Pairing i = PAIRING_ACC; i < PAIRING_COUNT; i++) find_pairing(slice, i, lines);
    if (slice->leads && has_acc(slice))
        lines_add(lines, slice->view->language,
                  TR("The kernel time of acc is that of its kernels alone. What libgomp spends on each parallel "
                     "region is in the end-to-end time, with the transfers."));
}
