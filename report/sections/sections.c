#include "report/sections/sections.h"

#include "report/charts/charts.h"
#include "report/sections/chapter.h"
#include "report/sections/fleet_tables.h"
#include "report/sections/machine_facts.h"
#include "report/sections/outliers.h"
#include "report/sections/warnings.h"

enum { CHAPTER_LIMIT = 4, SUMMARY_MACHINES = 8, SUMMARY_LAGGARDS = 3, LISTED_LIMIT = 500 };

typedef struct {
    Document *document;
    const Fleet *fleet;
    Language language;
    Rankings rankings;
    size_t own;      // the machines that are not borrowed, which come first
    size_t chapters; // the machines that get a chapter
    size_t studied;  // the first of those
} Study;

static String filters_text(const View *view) {
    String text = {""};
    for (Axis axis = AXIS_OP; axis < AXIS_COUNT; axis++)
        if (view->filters->typed[axis])
            string_join(&text, " ", stringf("--%s %s", axis_name(axis), view->filters->typed[axis]).text);
    return text;
}

static Lines summary_lines(const Study *study, const Lines *refusals) {
    const Fleet *fleet = study->fleet;
    const Language language = study->language;
    Lines lines = {0};
    Tally tally = {0};
    size_t repeats = 0;
    for (size_t i = 0; i < study->own; i++) {
        tally_add(&tally, &fleet->machines.items[i]);
        repeats += fleet->machines.items[i].repeats;
    }
    lines_add(&lines, language, "%s", tally_text(&tally, language).text);
    for (size_t i = 0; i < fleet->unfinished.count; i++) lines_add(&lines, language, "%s", fleet->unfinished.items[i]);
    if (study->rankings.mode.cache) // which only GPU times have
        lines_add(&lines, language, "%s",
                  fleet->view.end_to_end
                      ? tr(language, "GPU times include allocation and transfers, unless said otherwise.")
                      : tr(language, "GPU times are of the kernel alone, unless said otherwise."));
    if (*filters_text(&fleet->view).text)
        lines_add(&lines, language, TR("Filters: %s."), filters_text(&fleet->view).text);
    if (repeats)
        lines_add(&lines, language, TR("Repeated rows that gave way to another run of the same machine: %zu."),
                  repeats);
    if (study->own < fleet->machines.count)
        lines_add(&lines, language,
                  TR("This run has no GPU times. The GPU charts come from the %s, and are labelled so; its times are "
                     "never divided by this machine's."),
                  fleet->machines.items[study->own].label.text);
    if (refusals->count)
        lines_add(&lines, language, TR("Files that could not be read, and are left out: %zu."), refusals->count);
    return lines;
}

static void write_ranking(const Study *study, Device device) {
    document_table(study->document, stringf("%s.", ranking_title(device, study->language).text).text,
                   ranking_table(&study->rankings, device));
}

static void write_summary(const Study *study, const Lines *refusals) {
    Document *document = study->document;
    const Language language = study->language;
    document_heading(document, 2, tr(language, "Summary"));
    const String some = trf(language, "The leading machines, of %zu.", study->own);
    document_table(document, study->own > SUMMARY_MACHINES ? some.text : tr(language, "Hardware and scores."),
                   score_table(&study->rankings, SUMMARY_MACHINES));
    if (study->own == 1) chapter_write_overview(document, &study->fleet->view, study->fleet->machines.items);
    if (study->own <= SUMMARY_MACHINES) write_ranking(study, study->rankings.mode.cache ? DEVICE_GPU : DEVICE_CPU);
    Lines outliers = outliers_of(&study->rankings), lines = summary_lines(study, refusals);
    for (size_t i = 0; i < outliers.count && i < SUMMARY_LAGGARDS; i++)
        lines_add(&lines, language, "%s", outliers.items[i]);
    if (outliers.count > SUMMARY_LAGGARDS)
        lines_add(&lines, language, TR("Machines behind others with the same GPU: %zu in all."), outliers.count);
    document_list(document, lines);
    lines_free(&outliers);
}

static void write_task(const Study *study) {
    const Language language = study->language;
    Set types[OP_COUNT] = {0};
    for (size_t i = 0; i < study->chapters || i < study->own; i++) {
        const Points *shown = &study->fleet->machines.items[i].shown;
        FOR_EACH (point, shown) types[point->problem.op] |= SET(point->problem.type);
    }
    Table table = {0};
    TABLE_COLUMNS(&table, ALIGN_LEFT, language, TR("Operation"), TR("Computes"), TR("Types"));
    for (Op op = OP_GEMM; op < OP_COUNT; op++) {
        if (!types[op]) continue;
        table_text(&table, word_name(&op_words, op));
        table_text(&table, operation(op)->formula);
        table_text(&table, words_join(&type_words, types[op], ", ").text);
    }
    document_heading(study->document, 2, tr(language, "Task"));
    document_prose(study->document, "task");
    document_table(study->document, tr(language, "The operations measured."), table);
}

static void write_machines(const Study *study) {
    const Language language = study->language;
    document_heading(study->document, 2, study->chapters > 1 ? tr(language, "Machines") : tr(language, "Machine"));
    if (study->chapters < study->own)
        document_paragraph(study->document,
                           tr(language,
                              "With so many machines, only the one with the most verified points is "
                              "described and studied in full. For another, make a report of its file alone."));
    for (size_t i = study->studied; i < study->studied + study->chapters; i++) {
        const Machine *machine = &study->fleet->machines.items[i];
        document_table(study->document, trf(language, "%s: hardware and software.", machine->label.text).text,
                       facts_table(machine, language));
        document_table(study->document, trf(language, "%s: the measured ceilings.", machine->label.text).text,
                       ceilings_table(machine, language));
    }
}

static void write_comparison(const Study *study) {
    Document *document = study->document;
    document_heading(document, 2, tr(study->language, "Machines compared"));
    document_prose(document, "scores");
    if (study->own > SUMMARY_MACHINES)
        document_table(document, tr(study->language, "Hardware and scores."),
                       score_table(&study->rankings, study->own));
    document_list(document, outliers_of(&study->rankings));
    document_list(document, ranking_notes(&study->rankings));
    for (Device device = DEVICE_GPU; device >= DEVICE_CPU; device--) {
        write_ranking(study, device);
        chart_machines(document, &study->rankings, device);
    }
}

static Table tally_table(const Fleet *fleet) {
    Table table = {0};
    TABLE_COLUMNS(&table, ALIGN_LEFT, fleet->view.language, TR("Machine"), TR("Outcome"));
    FOR_EACH (machine, &fleet->machines) {
        Tally tally = {0};
        tally_add(&tally, machine);
        table_text(&table, machine->label.text);
        table_text(&table, tally_text(&tally, fleet->view.language).text);
    }
    return table;
}

static char *write_doubts(const Study *study, const Lines *refusals) {
    Document *document = study->document;
    const Language language = study->language;
    Table tables[] = {failures_table(study->fleet), flags_table(study->fleet)};
    const char *const captions[] = {tr(language, "Points without a time."),
                                    tr(language, "Points with a doubtful time.")};
    document_heading(document, 2, tr(language, "Missing and doubtful points"));
    const bool none = table_rows(&tables[0]) + table_rows(&tables[1]) == COUNT(tables);
    if (none) document_paragraph(document, tr(language, "Every point was verified, and none is flagged."));
    if (!none) document_prose(document, "warnings");
    document_list(document, held_back_notes(study->fleet));
    for (size_t i = 0; i < refusals->count; i++) document_paragraph(document, refusals->items[i]);
    if (study->own > 1 && !none)
        document_table(document, tr(language, "Points by machine."), tally_table(study->fleet));

    TextBuffer buffer;
    FILE *stream = text_open(&buffer);
    for (size_t i = 0; i < COUNT(tables); i++) {
        if (table_rows(&tables[i]) > LISTED_LIMIT) {
            document_paragraph(
                document, trf(language, "%s The list is too long for this page: see points.txt.", captions[i]).text);
            fprintf(stream, "%s\n", captions[i]);
            table_print(&tables[i], stream);
            table_free(&tables[i]);
        }
        document_table(document, captions[i], tables[i]);
    }
    char *appendix = text_close(&buffer);
    if (*appendix) return appendix;
    free(appendix);
    return NULL;
}

// The first of the machines with the most verified points.
static size_t best_measured(const Study *study) {
    size_t best = 0, most = 0;
    for (size_t i = 0; i < study->own; i++) {
        const Points *shown = &study->fleet->machines.items[i].shown;
        size_t verified = 0;
        FOR_EACH (point, shown) verified += point->row->status == STATUS_OK;
        if (verified <= most) continue;
        best = i;
        most = verified;
    }
    return best;
}

char *sections_write(Document *document, const Fleet *fleet, const Lines *refusals) {
    Study study = {document, fleet, document->language};
    while (study.own < fleet->machines.count && !fleet->machines.items[study.own].borrowed) study.own++;
    study.chapters = fleet->machines.count <= CHAPTER_LIMIT ? fleet->machines.count : 1;
    if (study.chapters < fleet->machines.count) study.studied = best_measured(&study);
    Fleet own = *fleet; // the reference machine illustrates, and takes no part in comparisons
    own.machines.count = study.own;
    study.rankings = rankings_of(&own);

    document_heading(document, 1, tr(study.language, "Matrix kernels on the CPU and the GPU"));
    write_summary(&study, refusals);
    write_task(&study);
    write_machines(&study);
    document_heading(document, 2, tr(study.language, "Method"));
    document_prose(document, "method");
    if (study.own > 1) write_comparison(&study);
    for (size_t i = study.studied; i < study.studied + study.chapters; i++)
        if (fleet->machines.items[i].shown.count) chapter_write(document, fleet, i, study.own > 1);
    char *appendix = write_doubts(&study, refusals);
    rankings_free(&study.rankings);
    return appendix;
}
