#include "report/sections/warnings.h"

#include <string.h>

#include "core/library_cell.h"

static const char *const status_names[STATUS_COUNT] = {
    [STATUS_NONE] = "",
    [STATUS_OK] = TR("verified"),
    [STATUS_WRONG] = TR("wrong"),
    [STATUS_CRASHED] = TR("crashed"),
    [STATUS_TIMEOUT] = TR("timed out"),
    [STATUS_SKIPPED] = TR("skipped"),
};

static const char *const flag_names[FLAG_COUNT] = {
    [FLAG_NOISY] = TR("noisy"),
    [FLAG_SINGLE] = TR("launched once"),
    [FLAG_PROFILED] = TR("run for a profiler, not to be quoted"),
    [FLAG_THROTTLED] = TR("throttled"),
    [FLAG_SHARED_GPU] = TR("GPU shared"),
    [FLAG_ABOVE_CEILING] = TR("above the ceiling"),
    [FLAG_DESKTOP] = TR("desktop on the GPU"),
    [FLAG_HYBRID_CPU] = TR("hybrid CPU"),
};

// For the flags whose names do not explain themselves.
static const char *const flag_meanings[FLAG_COUNT] = {
    [FLAG_NOISY] = TR("Noisy means that the interval is wider than 1%, or that there were too few samples for one."),
    [FLAG_THROTTLED] = TR("Throttled means that the GPU lowered its clock for power or heat."),
};

// For the flags that describe a machine, and so are on most of its points. A note stands for the list of those.
static const char *const flag_notes[FLAG_COUNT] = {
    [FLAG_DESKTOP] = TR("The GPU was also serving a desktop or another graphics program, which can slow its kernels."),
    [FLAG_HYBRID_CPU] = TR(
        "The CPU has cores of two kinds. Work is shared evenly, so with several threads the slow cores set the pace."),
};

void flags_explain(const Tally *tally, Language language, Lines *lines) {
    for (int flag = 0; flag < FLAG_COUNT; flag++)
        if (tally->flags[flag] && flag_meanings[flag])
            lines_add(lines, language, "%s", tr(language, flag_meanings[flag]));
}

void tally_add(Tally *tally, const Machine *machine) {
    FOR_EACH (point, &machine->shown) {
        if (!machine_owns(machine, point->row->device)) continue;
        const Set flags = flags_parse(point->row->flags);
        tally->points++;
        tally->statuses[point->row->status]++;
        for (int flag = 0; flag < FLAG_COUNT; flag++) tally->flags[flag] += (flags & SET(flag)) != 0;
    }
}

static String counts_text(const char *const *names, const size_t *counts, size_t count, Language language) {
    String list = {""};
    for (size_t i = 0; i < count; i++)
        if (counts[i]) string_join(&list, ", ", stringf("%s: %zu", tr(language, names[i]), counts[i]).text);
    return list;
}

Tally tally_of(const Fleet *fleet) {
    Tally tally = {0};
    FOR_EACH (machine, &fleet->machines) tally_add(&tally, machine);
    return tally;
}

String tally_text(const Tally *tally, Language language) {
    const String statuses = counts_text(status_names, tally->statuses, STATUS_COUNT, language);
    const String flags = counts_text(flag_names, tally->flags, FLAG_COUNT, language);
    String text = trf(language, "Points: %zu (%s).", tally->points, statuses.text);
    if (*flags.text) string_join(&text, " ", trf(language, "Flags (%s).", flags.text).text);
    return text;
}

String failure_text(const Row *row, Language language) {
    String text = stringf("%s", tr(language, status_names[row->status]));
    string_join(&text, ": ", reason_explain(language, row->reason));
    return text;
}

static const char *machine_cell(const Fleet *fleet, const Machine *machine) {
    return fleet->machines.count > 1 ? machine->label.text : "";
}

static void add_failures(Table *table, const Fleet *fleet, const Machine *machine, const Points *points,
                         bool findings) {
    const Language language = fleet->view.language;
    FOR_EACH (point, points) {
        const Status status = point->row->status;
        if (status == STATUS_OK || status_is_finding(status) != findings || !machine_owns(machine, point->row->device))
            continue;
        table_text(table, machine_cell(fleet, machine));
        table_text(table, point_title(point, language).text);
        table_cell(table, "%s%s", failure_text(point->row, language).text,
                   points == &machine->earlier_faults ? tr(language, " (in an earlier run)") : "");
        table_text(table, point->row->note);
    }
}

Table failures_table(const Fleet *fleet) {
    const Language language = fleet->view.language;
    Table table = {0};
    TABLE_COLUMNS(&table, ALIGN_LEFT, language, TR("Machine"), TR("Point"), TR("Outcome"), TR("Note"));
    for (int findings = 1; findings >= 0; findings--) // the worst first
        FOR_EACH (machine, &fleet->machines) {
            add_failures(&table, fleet, machine, &machine->shown, findings);
            add_failures(&table, fleet, machine, &machine->earlier_faults, findings);
        }
    return table;
}

Lines machine_notes(const Fleet *fleet) {
    const Language language = fleet->view.language;
    Lines lines = {0};
    FOR_EACH (machine, &fleet->machines) {
        const char *widest = NULL; // a point that the filters hide may still be a yardstick
        for (size_t j = 0; j < machine->all.count && !machine->shares_cpu && !widest; j++)
            widest = held_below(machine->all.items[j].row->library);
        if (widest)
            lines_add(&lines, language, "%s: %s", machine->label.text,
                      stringf(tr(language, HELD_BACK_WARNING), widest).text);
        Tally tally = {0};
        tally_add(&tally, machine);
        for (int flag = 0; flag < FLAG_COUNT; flag++)
            if (tally.flags[flag] && flag_notes[flag])
                lines_add(&lines, language, "%s: %s", machine->label.text, tr(language, flag_notes[flag]));
    }
    return lines;
}

static bool same_group(const RowPoint *a, const RowPoint *b) {
    return a->name == b->name && a->problem.op == b->problem.op && a->problem.type == b->problem.type &&
           a->row->cache == b->row->cache && a->row->memory == b->row->memory;
}

// Lists the points in the group of the first of `count`, and strikes them out.
static char *take_group(const RowPoint **points, size_t count, Language language) {
    const RowPoint *first = points[0];
    TextBuffer buffer;
    FILE *list = text_open(&buffer);
    for (size_t i = 0; i < count; i++) {
        if (!points[i] || !same_group(points[i], first)) continue;
        fprintf(list, "%s%s", i ? ", " : "", problem_size_text(points[i]->problem).text);
        const String setting = point_setting(points[i], language);
        if (*setting.text && !point_is_default(points[i])) fprintf(list, " (%s)", setting.text);
        points[i] = NULL;
    }
    return text_close(&buffer);
}

static void add_flagged(Table *table, const Fleet *fleet, const Machine *machine, Flag flag) {
    const Language language = fleet->view.language;
    PointList flagged = {0};
    FOR_EACH (point, &machine->shown)
        if (machine_owns(machine, point->row->device) && (flags_parse(point->row->flags) & SET(flag)))
            APPEND(&flagged, point);
    for (size_t i = 0; i < flagged.count; i++) {
        const RowPoint *point = flagged.items[i];
        if (!point) continue;
        const Row *row = point->row;
        String group =
            stringf("%s %s, %s", word_name(&op_words, row->op), word_name(&type_words, row->type), point->name);
        string_join(&group, ", ", mode_difference((Mode){row->cache, row->memory}, language).text);
        table_text(table, machine_cell(fleet, machine));
        table_text(table, tr(language, flag_names[flag]));
        table_text(table, group.text);
        APPEND(&table->cells, take_group(flagged.items + i, flagged.count - i, language));
    }
    free(flagged.items);
}

Table flags_table(const Fleet *fleet) {
    const Language language = fleet->view.language;
    Table table = {0};
    TABLE_COLUMNS(&table, ALIGN_LEFT, language, TR("Machine"), TR("Flag"), TR("Variant"), TR("Sizes"));
    FOR_EACH (machine, &fleet->machines)
        for (Flag flag = FLAG_NOISY; flag < FLAG_COUNT; flag++)
            if (!flag_notes[flag]) add_flagged(&table, fleet, machine, flag);
    return table;
}
