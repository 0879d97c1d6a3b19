#include "report/model/view_check.h"

#include <strings.h>

static bool check_variant(const Fleet *fleet, const char *option, const char *name, Error *error) {
    StringSet seen = {0};
    String choices = {""};
    bool found = false;
    for (size_t i = 0; i < fleet->machines.count && !found; i++) {
        const Points *all = &fleet->machines.items[i].all;
        for (size_t j = 0; j < all->count && !found; j++) {
            const char *variant = all->items[j].row->variant;
            found = strcasecmp(variant, name) == 0;
            if (!string_set_has(&seen, variant)) string_join(&choices, ", ", string_set_add(&seen, variant));
        }
    }
    string_set_free(&seen);
    return found ||
           fail(error, EXIT_USAGE, "--%s %s is not in these files: choose from %s", option, name, choices.text);
}

static bool any_passes(const Fleet *fleet, const Filters *one) {
    FOR_EACH (machine, &fleet->machines) {
        const Points *shown = &machine->shown;
        for (const RowPoint *point = shown->items; point && point < shown->items + shown->count; point++) {
            // A point passes a filter whose axis it lacks, but that is no match.
            if (one->blocks.count && !point->block.x) continue;
            if (one->threads.count && point->row->threads != one->threads.items[0]) continue;
            if (point_passes(point, one)) return true;
        }
    }
    return false;
}

// A chart that lacks a size or a line that was asked for should not do so in silence.
static void warn_of_unmatched(const Fleet *fleet) {
    const Filters *typed = fleet->view.filters;
    const Language language = fleet->view.language;
    const Set ops = filters_ops(typed);
    for (size_t i = 0; i < typed->sizes.count; i++)
        if (!any_passes(fleet, &(Filters){ops, .sizes = {&typed->sizes.items[i], 1}}))
            say(language, "No row matches --%s %s.", "size", size_text(typed->sizes.items[i]).text);
    for (size_t i = 0; i < typed->blocks.count; i++)
        if (!any_passes(fleet, &(Filters){ops, .blocks = {&typed->blocks.items[i], 1}}))
            say(language, "No row matches --%s %s.", "block", block_text(typed->blocks.items[i]).text);
    for (size_t i = 0; i < typed->threads.count; i++)
        if (!any_passes(fleet, &(Filters){ops, .threads = {&typed->threads.items[i], 1}}))
            say(language, "No row matches --%s %s.", "threads", stringf("%d", typed->threads.items[i]).text);
}

bool view_check(const Fleet *fleet, Error *error) {
    const View *view = &fleet->view;
    size_t all = 0, shown = 0;
    FOR_EACH (machine, &fleet->machines) {
        all += machine->all.count;
        shown += machine->shown.count;
    }
    if (!all) return fail(error, EXIT_USAGE, "there are no points to show: measure some with `gemmlab run`");
    for (size_t i = 0; i < view->filters->variants.count; i++)
        if (!check_variant(fleet, "variant", view->filters->variants.items[i], error)) return false;
    // Files without the usual baseline are fine: they just have no speed-ups.
    if (strcasecmp(view->baseline, view_default(view->language).baseline) != 0 &&
        !check_variant(fleet, "baseline", view->baseline, error))
        return false;
    if (shown) warn_of_unmatched(fleet);
    return shown || fail(error, EXIT_USAGE, "no point passes the filters: drop one (--size without --op means gemm)");
}
