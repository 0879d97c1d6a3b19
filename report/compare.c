#include "report/compare.h"

#include <math.h>

#include "report/model/view_check.h"
#include "report/sections/fleet_tables.h"
#include "report/sections/lead.h"
#include "report/sections/outliers.h"
#include "report/sections/warnings.h"

static void print_lines(FILE *stream, Lines lines) {
    for (size_t i = 0; i < lines.count; i++) fprintf(stream, "%s\n", lines.items[i]);
    if (lines.count) fputc('\n', stream);
    lines_free(&lines);
}

// The machine that this one is set against: itself in the first file, or else that file's first. NULL if it is that.
static const Machine *reference_for(const Fleet *fleet, const Machine *machine) {
    const Machine *first = fleet->machines.items, *end = first + fleet->machines.count;
    if (machine->source == first->source) return machine == first || end[-1].source != first->source ? NULL : first;
    for (const Machine *other = first; other->source == first->source; other++)
        if (machine_is_same(other, machine)) return other;
    return first;
}

static String comparison_text(Timing time, Timing reference, Language language) {
    if (isnan(time.ms) || isnan(reference.ms)) return (String){""};
    const Comparison comparison = timing_compare(time, reference);
    const double ratio = fmax(time.ms / reference.ms, reference.ms / time.ms);
    if (comparison == TIME_SAME || ratio < 1.005) return stringf("%s", tr(language, "same")); // it would read 1.00×
    return stringf(comparison == TIME_FASTER ? tr(language, "%s faster") : tr(language, "%s slower"),
                   times_text(language, ratio).text);
}

static Timing score_time(const Rankings *rankings, Device device, const Machine *machine) {
    const Standing *standing = ranking_find(&rankings->of[device][OP_NONE], machine);
    return standing ? standing->time : (Timing){NAN, NAN, NAN};
}

static void add_comparisons(Table *table, const Rankings *rankings, Device device, const Machine *machine,
                            const Machine *reference) {
    const Language language = rankings->fleet->view.language;
    Mean own[OP_COUNT] = {0}, theirs[OP_COUNT] = {0};
    size_t shared = 0;
    for (size_t i = 0; i < machine->shown.count; i++) {
        const RowPoint *point = &machine->shown.items[i], *twin = points_find(&reference->shown, point);
        if (point->row->device != device || !point_is_timed(point) || !point_is_timed(twin) ||
            !point_in_mode(point, rankings->mode))
            continue;
        mean_add(&own[point->problem.op], point, point->time);
        mean_add(&theirs[point->problem.op], twin, twin->time);
        shared++;
    }
    table_text(table, machine->label.text);
    table_text(table, reference == rankings->fleet->machines.items ? "" : reference->label.text);
    table_text(table, device_name(device));
    table_cell(table, "%zu", shared);
    table_text(
        table,
        comparison_text(score_time(rankings, device, machine), score_time(rankings, device, reference), language).text);
    for (Op op = OP_GEMM; op < OP_COUNT; op++)
        table_text(table,
                   own[op].count ? comparison_text(mean_time(own[op]), mean_time(theirs[op]), language).text : "");
}

static Table verdict_table(const Rankings *rankings) {
    const Fleet *fleet = rankings->fleet;
    const Language language = fleet->view.language;
    Table table = {0};
    TABLE_COLUMNS(&table, ALIGN_LEFT, language, TR("Machine"), TR("Against"));
    table_column(&table, ALIGN_LEFT, "%s", "");
    table_column(&table, ALIGN_RIGHT, "%s", tr(language, "Shared\npoints"));
    for (Op op = OP_NONE; op < OP_COUNT; op++)
        table_column(&table, ALIGN_RIGHT, "%s", op ? word_name(&op_words, op) : tr(language, "score"));
    for (size_t i = 0; i < fleet->machines.count; i++) {
        const Machine *machine = &fleet->machines.items[i], *reference = reference_for(fleet, machine);
        for (Device device = DEVICE_GPU; reference && device >= DEVICE_CPU; device--)
            if (machine_owns(machine, device) && machine_has_times(machine, device))
                add_comparisons(&table, rankings, device, machine, reference);
    }
    return table;
}

// What became of the points that have a time in the first file.
typedef struct {
    size_t judged, not_run;
} Coverage;

// Returns whether the two machines share any point.
static bool add_regressions(Table *table, Language language, const Machine *machine, const Machine *reference,
                            double tolerance, Coverage *coverage) {
    bool shares = false;
    for (size_t i = 0; i < reference->shown.count; i++) {
        const RowPoint *twin = &reference->shown.items[i], *point = points_find(&machine->shown, twin);
        if (!point_is_timed(twin)) continue;
        const bool ran = point && point->row->status != STATUS_SKIPPED;
        shares = shares || ran;
        const Device device = twin->row->device;
        if (!machine_owns(machine, device) && !machine_owns(reference, device)) continue; // the first GPUs judge it
        if (!ran) {
            coverage->not_run++;
            continue;
        }
        coverage->judged++;
        const bool broken = status_is_finding(point->row->status);
        const bool slower =
            point->time.ms > (1 + tolerance) * twin->time.ms && timing_compare(point->time, twin->time) == TIME_SLOWER;
        if (!broken && !slower) continue;
        table_text(table, machine->label.text);
        table_text(table, point_title(point, language).text);
        table_text(table, number_text(language, twin->time.ms).text);
        table_text(table, number_text(language, point->time.ms).text);
        table_text(
            table,
            (broken ? failure_text(point->row, language) : comparison_text(point->time, twin->time, language)).text);
    }
    return shares;
}

static bool print_regressions(FILE *stream, const Fleet *fleet, double tolerance, size_t *regressions, Error *error) {
    const Language language = fleet->view.language;
    Table table = {0};
    TABLE_COLUMNS(&table, ALIGN_LEFT, language, TR("Machine"), TR("Point"));
    TABLE_COLUMNS(&table, ALIGN_RIGHT, language, TR("First file,\nms"), TR("This file,\nms"));
    table_column(&table, ALIGN_LEFT, "%s", tr(language, "Outcome"));
    Coverage coverage = {0};
    const Machine *unjudged = NULL;
    for (size_t i = 0; i < fleet->machines.count; i++) {
        const Machine *machine = &fleet->machines.items[i], *reference = reference_for(fleet, machine);
        if (reference && !add_regressions(&table, language, machine, reference, tolerance, &coverage))
            unjudged = machine;
    }
    *regressions = table_rows(&table) - 1;
    table_print_titled(stream, tr(language, "Regressions"), table);
    fprintf(stream, tr(language, "Points that regressed: %zu of %zu.\n"), *regressions, coverage.judged);
    if (coverage.not_run)
        fprintf(stream, tr(language, "Points of the first file that were skipped or not run: %zu.\n"),
                coverage.not_run);
    // A gate that had nothing to judge, or only part of a run, must not pass.
    if (fleet->unfinished.count)
        return fail(error, EXIT_USAGE, "--fail-slower needs finished runs: use `gemmlab run --resume` first");
    return !unjudged || fail(error, EXIT_USAGE, "%s shares no point with the first file: run the same sweep for both",
                             unjudged->label.text);
}

static void print_device(FILE *stream, const Rankings *rankings, Device device) {
    const Language language = rankings->fleet->view.language;
    table_print_titled(stream, ceilings_title(device, language).text,
                       ceilings_side_by_side(rankings, device, SIZE_MAX));
    table_print_titled(stream, score_points_title(device, language).text,
                       score_points_table(rankings, device, SIZE_MAX));
    table_print_titled(stream, ranking_title(device, language).text, ranking_table(rankings, device, SIZE_MAX));
    const Lead lead = lead_of(rankings, device);
    Lines lines = {0};
    lead_state(lead, &lines);
    lead_explain(lead, &lines);
    lead_reconcile(lead, &lines);
    print_lines(stream, lines);
}

static void print_rankings(FILE *stream, const Fleet *fleet) {
    const Language language = fleet->view.language;
    Rankings rankings = rankings_of(fleet);
    table_print_titled(stream, tr(language, "Scores"), score_table(&rankings, fleet->machines.count));
    for (Device device = DEVICE_GPU; device >= DEVICE_CPU; device--) print_device(stream, &rankings, device);
    table_print_titled(stream, trf(language, "Against %s", fleet->machines.items[0].label.text).text,
                       verdict_table(&rankings));
    print_lines(stream, outliers_of(&rankings));
    print_lines(stream, ranking_notes(&rankings));
    const Tally tally = tally_of(fleet);
    fprintf(stream, "%s\n", tally_text(&tally, language).text);
    for (size_t i = 0; i < fleet->unfinished.count; i++) fprintf(stream, "%s\n", fleet->unfinished.items[i]);
    rankings_free(&rankings);
}

bool compare_print(FILE *stream, const Sources *sources, const View *view, double tolerance, size_t *regressions,
                   Error *error) {
    Fleet fleet = {.view = *view};
    bool ok = true;
    FOR_EACH (source, &sources->files)
        if (source->count)
            fleet_add(&fleet, sources->set.rows.items + source->first, source->count, source->path);
        else if (!isnan(tolerance))
            ok = fail(error, EXIT_USAGE, "%s has no rows to compare: finish its run, or leave it out", source->path);
    fleet_label(&fleet);
    ok = ok && view_check(&fleet, error);
    if (ok && !isnan(tolerance) && fleet.machines.count < 2)
        ok = fail(error, EXIT_USAGE, "--fail-slower needs a second file to set against the first");
    if (ok) print_rankings(stream, &fleet);
    ok = ok && (isnan(tolerance) || print_regressions(stream, &fleet, tolerance, regressions, error));
    fleet_free(&fleet);
    return ok;
}
