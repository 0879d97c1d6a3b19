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
static const RowPoint *paired_point(const SizeGroup *group, Pairing pairing) {
    const RowPoint *own = group_yardstick(group, pairings[pairing].name);
    if (!own || !group_on_track(group, own)) return NULL;
    for (const char *const *rival = pairings[pairing].rivals; *rival; rival++)
        if (group_yardstick(group, *rival)) return own;
    return NULL;
}

static bool tie(const RowPoint *a, const RowPoint *b) {
    return a && b && timing_compare(a->time, b->time) == TIME_SAME;
}

static void add_row(Table *table, const Slice *slice, const SizeGroup *group) {
    const Language language = slice->view->language;
    table_text(table, slice_size_text(slice, group).text);
    for (Pairing i = PAIRING_ACC; i < PAIRING_COUNT; i++) {
        const RowPoint *own = paired_point(group, i);
        table_text(table, number_text(language, point_ms(own)).text);
        for (const char *const *name = pairings[i].rivals; *name; name++) {
            const RowPoint *rival = own ? group_yardstick(group, *name) : NULL;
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
    FOR_EACH (group, &slice->groups)
        if (paired_point(group, PAIRING_ACC) || paired_point(group, PAIRING_ACC_CUBLAS)) add_row(&table, slice, group);
    return table;
}

static void find_pairing(const Slice *slice, Pairing pairing, Lines *lines) {
    const Language language = slice->view->language;
    for (size_t i = slice->groups.count; i-- > 0;) {
        const SizeGroup *group = &slice->groups.items[i];
        const RowPoint *own = paired_point(group, pairing);
        if (!own) continue;
        Lines results = {0};
        for (const char *const *name = pairings[pairing].rivals; *name; name++) {
            const RowPoint *rival = group_yardstick(group, *name);
            if (rival)
                APPEND(&results, new_string("%s %s", speed_phrase(language, own->time, rival->time).text,
                                            point_mention(rival, language).text));
        }
        sentence_add(lines, language, TR("At size %s, OpenACC's `%s` is %s."), slice_size_text(slice, group).text,
                     own->name, listed_clauses(results, language).text);
        if (pairing == PAIRING_ACC && group_yardstick(group, "register"))
            sentence_add(lines, language,
                         TR("Here `acc` is not the textbook loop: each lane keeps a patch of the result in registers, "
                            "so its counterpart in CUDA is `register`."));
        return;
    }
}

static bool has_acc(const Slice *slice) {
    FOR_EACH (group, &slice->groups)
        if (paired_point(group, PAIRING_ACC)) return true;
    return false;
}

void openacc_find(const Slice *slice, Lines *lines) {
    for (Pairing i = PAIRING_ACC; i < PAIRING_COUNT; i++) find_pairing(slice, i, lines);
    if (slice->leads && has_acc(slice))
        sentence_add(lines, slice->view->language,
                     TR("The kernel time of `acc` is that of its kernels alone. What libgomp spends on each parallel "
                        "region is in the end-to-end time, with the transfers."));
}
