#include "report/sections/appendix.h"

#include "report/charts/charts.h"
#include "report/sections/chapter.h"
#include "report/sections/fleet_tables.h"
#include "report/sections/machine_facts.h"
#include "report/sections/method.h"
#include "report/sections/outliers.h"
#include "report/sections/warnings.h"

enum { CHAPTER_LIMIT = 4, LISTED_LIMIT = 500 };

typedef struct {
    Document *document;
    const Fleet *fleet;
    Language language;
    const Rankings *rankings;
    size_t own;      // the machines that are not borrowed, which come first
    size_t chapters; // the machines that get a chapter
    size_t studied;  // the first of those
} Appendix;

static void write_overview(const Appendix *appendix) {
    Document *document = appendix->document;
    document_heading(document, 2, tr(appendix->language, "Overview"));
    document_table(document, tr(appendix->language, "Hardware and scores."),
                   score_table(appendix->rankings, appendix->own));
    if (appendix->own == 1) chapter_write_overview(document, &appendix->fleet->view, appendix->fleet->machines.items);
}

static void write_machines(const Appendix *appendix) {
    const Language language = appendix->language;
    document_heading(appendix->document, 2,
                     appendix->chapters > 1 ? tr(language, "Machines") : tr(language, "Machine"));
    if (appendix->chapters < appendix->own)
        document_text(appendix->document, PART_PARAGRAPH,
                      tr(language, "With so many machines, only the one with the most verified points is "
                                   "described and studied in full. For another, make a report of its file alone."));
    for (size_t i = appendix->studied; i < appendix->studied + appendix->chapters; i++) {
        const Machine *machine = &appendix->fleet->machines.items[i];
        document_table(appendix->document, trf(language, "%s: hardware and software.", machine->label.text).text,
                       facts_table(machine, language));
        document_table(appendix->document, trf(language, "%s: the measured ceilings.", machine->label.text).text,
                       ceilings_table(machine, language));
    }
}

static void write_comparison(const Appendix *appendix) {
    Document *document = appendix->document;
    const Language language = appendix->language;
    const Rankings *rankings = appendix->rankings;
    document_heading(document, 2, tr(language, "Machines compared"));
    document_list(document, outliers_of(rankings));
    document_list(document, ranking_notes(rankings));
    for (Device device = DEVICE_GPU; device >= DEVICE_CPU; device--) {
        fleet_tables_write(document, rankings, device, SIZE_MAX);
        chart_machines(&(Chapter){document}, rankings, device);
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

static void explain_warnings(Document *document, const Fleet *fleet) {
    const Tally tally = tally_of(fleet);
    Lines lines = {0};
    sentence_add(&lines, document->language,
                 TR("A point without a time is never estimated, and no line is drawn through it. A flagged point keeps "
                    "its time and is used like any other."));
    flags_explain(&tally, document->language, &lines);
    document_sentences(document, lines);
}

static char *write_warnings(const Appendix *appendix, const Lines *refusals) {
    Document *document = appendix->document;
    const Language language = appendix->language;
    Table tables[] = {failures_table(appendix->fleet), flags_table(appendix->fleet)};
    const char *const captions[] = {tr(language, "Points without a time."),
                                    tr(language, "Points with a doubtful time.")};
    document_heading(document, 2, tr(language, "Missing and doubtful points"));
    const bool none = table_rows(&tables[0]) + table_rows(&tables[1]) == COUNT(tables);
    const Lines notes = machine_notes(appendix->fleet);
    if (none && notes.count == 0)
        document_text(document, PART_PARAGRAPH, tr(language, "Every point was verified, and none is flagged."));
    if (!none) explain_warnings(document, appendix->fleet);
    document_list(document, notes);
    for (size_t i = 0; i < refusals->count; i++) document_text(document, PART_PARAGRAPH, refusals->items[i]);
    if (appendix->own > 1 && !none)
        document_table(document, tr(language, "Points by machine."), tally_table(appendix->fleet));

    TextBuffer buffer;
    FILE *stream = text_open(&buffer);
    for (size_t i = 0; i < COUNT(tables); i++) {
        if (table_rows(&tables[i]) > LISTED_LIMIT) {
            document_text(document, PART_PARAGRAPH,
                          trf(language, "%s The list is too long for this page: see points.txt.", captions[i]).text);
            fprintf(stream, "%s\n", captions[i]);
            table_print(&tables[i], stream);
            table_free(&tables[i]);
        }
        document_table(document, captions[i], tables[i]);
    }
    char *points = text_close(&buffer);
    if (*points) return points;
    free(points);
    return NULL;
}

// The first of the machines with the most verified points.
static size_t best_measured(const Appendix *appendix) {
    size_t best = 0, most = 0;
    for (size_t i = 0; i < appendix->own; i++) {
        const Points *shown = &appendix->fleet->machines.items[i].shown;
        size_t verified = 0;
        FOR_EACH (point, shown) verified += point->row->status == STATUS_OK;
        if (verified <= most) continue;
        best = i;
        most = verified;
    }
    return best;
}

char *appendix_write(Document *document, const Fleet *fleet, const Rankings *rankings, const Lines *refusals) {
    const Language language = document->language;
    Appendix appendix = {document, fleet, language, rankings, rankings->fleet->machines.count};
    appendix.chapters = fleet->machines.count <= CHAPTER_LIMIT ? fleet->machines.count : 1;
    if (appendix.chapters < fleet->machines.count) appendix.studied = best_measured(&appendix);

    document_heading(document, 1, tr(language, "Appendix: all the results"));
    document_link(document, tr(language, "Back to the study"), "report.html");
    write_overview(&appendix);
    write_machines(&appendix);
    document_heading(document, 2, tr(language, "Method"));
    document_list(document, method_of(fleet, METHOD_IN_FULL));
    if (appendix.own > 1) write_comparison(&appendix);
    for (size_t i = appendix.studied; i < appendix.studied + appendix.chapters; i++)
        if (fleet->machines.items[i].shown.count) chapter_write(document, fleet, i, appendix.own > 1);
    return write_warnings(&appendix, refusals);
}
