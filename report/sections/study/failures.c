// The points that were wrong, crashed or timed out.
#include <string.h>

#include "report/sections/study/parts.h"
#include "report/sections/warnings.h"

enum { ITEM_LIMIT = 6, SIZE_LIMIT = 6 };

static bool fail_alike(const RowPoint *a, const RowPoint *b) {
    return point_same_track(a, b) && a->problem.op == b->problem.op && a->problem.type == b->problem.type &&
           a->row->status == b->row->status && strcmp(a->row->reason, b->row->reason) == 0;
}

// Adds an item for this point and the later ones like it, unless an earlier one has had it.
static void add_item(Lines *items, const Fleet *fleet, const Machine *machine, const RowPoint *point) {
    const Language language = fleet->view.language;
    String sizes = {""};
    size_t count = 0;
    FOR_EACH (other, &machine->shown) {
        if (!fail_alike(other, point)) continue;
        if (other < point) return;
        if (count++ <= SIZE_LIMIT)
            string_join(&sizes, ", ", count > SIZE_LIMIT ? "…" : problem_size_text(other->problem).text);
    }
    String where = stringf("%s", fleet->machines.count > 1 ? machine->label.text : "");
    string_join(
        &where, ", ",
        stringf("%s %s", word_name(&op_words, point->problem.op), word_name(&type_words, point->problem.type)).text);
    sentence_add(items, language, count > 1 ? TR("%s in %s, at sizes %s — %s.") : TR("%s in %s, at size %s — %s."),
                 point_mention(point, language).text, where.text, sizes.text, failure_text(point->row, language).text);
}

// A user's kernel that failed everywhere would otherwise be missing from the summary without a word.
static void find_lost_kernels(Draft *draft, const Machine *machine) {
    enum { NAMED_LIMIT = 3 };
    StringSet mentioned = {0};
    Lines names = {0};
    FOR_EACH (point, &machine->shown)
        if (point_is_timed(point)) string_set_add(&mentioned, point->name);
    FOR_EACH (point, &machine->shown)
        if (point_is_user_kernel(point) && status_is_finding(point->row->status) &&
            !string_set_has(&mentioned, point->name) && names.count < NAMED_LIMIT)
            sentence_add(&names, draft->language, "`%s`", shortened(string_set_add(&mentioned, point->name), 40).text);
    string_set_free(&mentioned);
    if (names.count)
        sentence_add(&draft->summary[TOPIC_FAILURE], draft->language,
                     TR("No point of %s has a right answer, so that code is in no table or chart."),
                     listed(names, draft->language).text);
}

void write_failures(Draft *draft, const Fleet *fleet) {
    const Language language = draft->language;
    Lines items = {0};
    size_t failed = 0;
    FOR_EACH (machine, &fleet->machines)
        FOR_EACH (point, &machine->shown) {
            if (!status_is_finding(point->row->status) || !machine_owns(machine, point->row->device)) continue;
            failed++;
            if (items.count < ITEM_LIMIT) add_item(&items, fleet, machine, point);
        }
    if (!failed) return;
    if (fleet->machines.count == 1) find_lost_kernels(draft, fleet->machines.items);
    Section section = section_begin(draft, 2, tr(language, "Points that failed"));
    sentence_add(&section.text, language,
                 items.count < ITEM_LIMIT
                     ? TR("These points have no time, and are in no chart.")
                     : TR("These points have no time, and are in no chart. The appendix has the whole list."));
    document_list(draft->document, items);
    section_end(draft, section);
    sentence_add(&draft->conclusions, language,
                 TR("Points that gave no right answer: %zu. They say nothing of speed until they are mended; in a "
                    "user's kernel, `gemmlab check` finds the cause."),
                 failed);
}
