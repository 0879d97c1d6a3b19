#include "report/closing_table.h"

#include "report/sections/fleet_tables.h"
#include "report/sections/slice_tables.h"
#include "report/sections/warnings.h"

// About a screen in all.
enum { POINT_LIMIT = 30, MACHINE_LIMIT = 2, FAILURE_LIMIT = 5 };

static void print_machine(FILE *stream, const Fleet *fleet, const Machine *machine, bool every_point) {
    Slices slices = slices_of(machine, &fleet->view);
    table_print_titled(stream, fleet->machines.count > 1 ? machine->label.text : "",
                       every_point ? every_point_table(&slices, &fleet->view)
                                   : overview_table(&slices, NULL, OVERVIEW_WITH_BASELINE));
    slices_free(&slices);
}

static void print_scores(FILE *stream, const Fleet *fleet) {
    Rankings rankings = rankings_of(fleet);
    table_print_titled(stream, "", score_table(&rankings, fleet->machines.count));
    rankings_free(&rankings);
}

// Skipped points are routine in a preset, so a large run only counts them.
static void print_failures(FILE *stream, const Fleet *fleet, size_t count) {
    Table table = failures_table(fleet);
    for (size_t row = 1; row <= count && row <= FAILURE_LIMIT; row++) {
        const char *machine = table_at(&table, row, 0), *note = table_at(&table, row, 3);
        fprintf(stream, "  %s%s%s: %s%s%s\n", machine, *machine ? ": " : "", table_at(&table, row, 1),
                table_at(&table, row, 2), *note ? "; " : "", note);
    }
    if (count > FAILURE_LIMIT)
        fprintf(stream, tr(fleet->view.language, "  and %zu more: see the results file\n"), count - FAILURE_LIMIT);
    table_free(&table);
}

void closing_table_print(FILE *stream, Language language, const RowSet *run) {
    if (!run->rows.count) return;
    Fleet fleet = {.view = view_default(language)};
    fleet_add(&fleet, run->rows.items, run->rows.count, NULL);
    fleet_label(&fleet);
    const Tally tally = tally_of(&fleet);
    const bool small = tally.points <= POINT_LIMIT;
    if (small || fleet.machines.count <= MACHINE_LIMIT)
        for (size_t i = 0; i < fleet.machines.count; i++)
            print_machine(stream, &fleet, &fleet.machines.items[i], small);
    else
        print_scores(stream, &fleet);
    if (tally.points) fprintf(stream, "%s\n", tally_text(&tally, language).text);
    print_failures(stream, &fleet,
                   tally.points - tally.statuses[STATUS_OK] - (small ? 0 : tally.statuses[STATUS_SKIPPED]));
    fleet_free(&fleet);
}
