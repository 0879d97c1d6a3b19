#include "report/study.h"

#include <string.h>

#include "core/results_read.h"
#include "report/model/view_check.h"
#include "report/output/assets.h"
#include "report/output/publish.h"
#include "report/output/staging.h"
#include "report/sections/appendix.h"
#include "report/sections/study/outline.h"

char *study_compose(const Fleet *fleet, const Lines *refusals, Document *study, Document *appendix) {
    Fleet own = *fleet; // the reference machine illustrates, and takes no part in comparisons
    while (own.machines.items[own.machines.count - 1].borrowed) own.machines.count--;
    Rankings rankings = rankings_of(&own);
    outline_write(study, fleet, &rankings, refusals);
    char *points = appendix_write(appendix, fleet, &rankings, refusals);
    rankings_free(&rankings);
    return points;
}

static bool write_fleet(Fleet *fleet, const Lines *refusals, const char *folder, Error *error) {
    fleet_label(fleet);
    if (!view_check(fleet, error)) return false;
    Document study = {.language = fleet->view.language}, appendix = study;
    char *points = study_compose(fleet, refusals, &study, &appendix);
    const bool ok = publish(&study, &appendix, points, folder, error);
    free(points);
    document_free(&study);
    document_free(&appendix);
    return ok;
}

bool study_write(const Sources *sources, const View *view, const char *folder, Error *error) {
    Fleet fleet = {.view = *view};
    fleet_add(&fleet, sources->set.rows.items, sources->set.rows.count, NULL);
    const bool ok = write_fleet(&fleet, &sources->refusals, folder, error);
    fleet_free(&fleet);
    return ok;
}

// Only the operations and types of the run are borrowed: a run of gemv gets no pages on gemm.
static bool borrow_reference(Fleet *fleet, RowSet *reference, Error *error) {
    const char *name = "results/reference/h100.csv", *text = asset_text("%s", name);
    Set types[OP_COUNT] = {[OP_NONE] = ~0u};
    const size_t own = fleet->machines.count;
    for (const Machine *machine = fleet->machines.items; machine < fleet->machines.items + own; machine++) {
        if (machine_has_times(machine, DEVICE_GPU)) return true;
        FOR_EACH (member, &machine->all) types[member->problem.op] |= SET(member->problem.type);
    }
    if (!results_read(name, text, strlen(text), reference, error)) return false;
    size_t kept = 0;
    FOR_EACH (row, &reference->rows)
        if (types[row->op] & SET(row->type)) reference->rows.items[kept++] = *row;
    for (size_t i = 0; i < kept; i++) reference->rows.items[i].planned = (double)kept; // left out, not missing
    fleet_add(fleet, reference->rows.items, kept, NULL);
    for (size_t i = own; i < fleet->machines.count; i++) fleet->machines.items[i].borrowed = true;
    return true;
}

bool study_check_folder(const char *folder, Error *error) {
    static const char *const names[] = {"report.html",   "report.md",       "report.docx",
                                        "appendix.html", "charts/style.gp", NULL};
    return staging_check_names(folder, names, error);
}

bool study_write_run(const RowSet *run, const Authorship *authorship, const char *folder, bool borrow_gpu,
                     Error *error) {
    Fleet fleet = {.view = view_default(error->language)};
    fleet.view.authorship = *authorship;
    RowSet reference = {0};
    fleet_add(&fleet, run->rows.items, run->rows.count, NULL);
    const bool ok = (!borrow_gpu || !fleet.machines.count || borrow_reference(&fleet, &reference, error)) &&
                    write_fleet(&fleet, &(Lines){0}, folder, error);
    fleet_free(&fleet);
    row_set_free(&reference);
    return ok;
}
