#include "report/sections/study/outline.h"

#include "report/sections/method.h"
#include "report/sections/study/parts.h"
#include "report/sections/warnings.h"

enum { NOTE_LIMIT = 3 };

static String default_title(const Draft *draft, const Fleet *own) {
    const Language language = draft->language;
    if (own->machines.count > 1) return stringf("%s", tr(language, "A comparison of machines"));
    const Slice *slice = draft->viewed->whole;
    if (!slice) return stringf("%s", tr(language, "A run without times"));
    const char *op = word_name(&op_words, slice->op);
    const bool gpu = slice_largest(slice, DEVICE_GPU);
    if (gpu && slice_largest(slice, DEVICE_CPU)) return trf(language, "The speed of %s on the CPU and the GPU", op);
    return trf(language, "The speed of %s on the %s", op, device_name(gpu ? DEVICE_GPU : DEVICE_CPU));
}

static String filters_text(const View *view) {
    String text = {""};
    for (Axis axis = AXIS_OP; axis < AXIS_COUNT; axis++)
        if (view->filters->typed[axis])
            string_join(&text, " ", stringf("--%s %s", axis_name(axis), view->filters->typed[axis]).text);
    return text;
}

static void add_some(Lines *lines, const Lines *from) {
    for (size_t i = 0; i < from->count && i < NOTE_LIMIT; i++) APPEND(lines, new_string("%s", from->items[i]));
}

// What the reader must know before trusting the summary.
static Lines notes_on(const Fleet *own, const Lines *refusals) {
    const Language language = own->view.language;
    Lines lines = {0}, of_machines = machine_notes(own);
    const Tally tally = tally_of(own);
    size_t repeats = 0;
    FOR_EACH (machine, &own->machines) repeats += machine->repeats;
    lines_add(&lines, language, "%s", tally_text(&tally, language).text);
    add_some(&lines, &own->unfinished);
    if (own->unfinished.count > NOTE_LIMIT)
        lines_add(&lines, language, TR("Unfinished runs: %zu in all."), own->unfinished.count);
    add_some(&lines, &of_machines);
    lines_free(&of_machines);
    if (*filters_text(&own->view).text) lines_add(&lines, language, TR("Filters: %s."), filters_text(&own->view).text);
    if (repeats)
        lines_add(&lines, language, TR("Repeated rows that gave way to another run of the same machine: %zu."),
                  repeats);
    if (refusals->count)
        lines_add(&lines, language, TR("Files that could not be read, and are left out: %zu."), refusals->count);
    return lines;
}

// The chart of the operation's lesson, which is usually throughput against size; or with one size, whatever chart that
// can fill. A section that has the same chart leaves it out.
static void draw_opening_chart(const Draft *draft) {
    const Slice *featured = &draft->viewed->featured;
    if (teaches_transfers(draft)) draw_transfers(draft);
    if (!draft->document->figures) chart_against_size(&draft->chapter, featured, MEASURE_THROUGHPUT, DEVICE_NONE);
    if (!draft->document->figures) chart_ladder(&draft->chapter, featured, slice_focus(featured, DEVICE_NONE));
    if (!draft->document->figures) chart_end_to_end(&draft->chapter, featured);
}

static void write_one_machine(Draft *draft, const Fleet *own) {
    Document *document = draft->document;
    draw_opening_chart(draft);
    write_task(draft);
    document_heading(document, 2, tr(draft->language, "Machine and method"));
    write_machine(draft);
    document_sentences(document, method_of(own, METHOD_IN_BRIEF));
    document_heading(document, 2, tr(draft->language, "Results"));
    write_lesson(draft);
    if (teaches_transfers(draft)) write_transfers(draft);
    write_sizes(draft);
    write_user_kernels(draft);
    write_defines(draft);
    write_ladder(draft);
    write_blocks(draft);
    write_threads(draft);
    if (!teaches_transfers(draft)) write_transfers(draft);
    write_stages(draft);
    write_other_slices(draft);
}

static void write_body(Draft *draft, const Fleet *fleet, const Rankings *rankings) {
    const Fleet *own = rankings->fleet;
    if (own->machines.count > 1) {
        write_comparison_summary(draft, rankings);
        document_heading(draft->document, 2, tr(draft->language, "Method"));
        document_sentences(draft->document, method_of(own, METHOD_IN_BRIEF));
        write_comparison(draft, rankings);
    } else if (draft->viewed->whole) {
        write_one_machine(draft, own);
    } else {
        sentence_add(&draft->summary[TOPIC_HEADLINE], draft->language,
                     TR("No point of this run has a time, so there is no speed to report."));
    }
    write_failures(draft, own);
    if (own->machines.count < fleet->machines.count)
        write_reference(draft, &fleet->machines.items[own->machines.count]);
}

static void write_ending(Draft *draft, const Authorship *authorship) {
    Document *document = draft->document;
    if (draft->conclusions.count) document_heading(document, 2, tr(draft->language, "Conclusions"));
    document_numbered_list(document, draft->conclusions);
    document_link(
        document,
        tr(draft->language, "The appendix has every table and chart, and lists the noisy and skipped points."),
        "appendix.html");
    if (authorship->listings.count) document_heading(document, 2, tr(draft->language, "Source code"));
    FOR_EACH (listing, &authorship->listings) document_listing(document, listing->name, listing->text);
}

void outline_write(Document *document, const Fleet *fleet, const Rankings *rankings, const Lines *refusals) {
    const Authorship *authorship = &fleet->view.authorship;
    View kernel_view = fleet->view;
    kernel_view.end_to_end = false;
    Subject *viewed = subject_of(fleet->machines.items, &fleet->view),
            *kernels = subject_of(fleet->machines.items, &kernel_view);
    Draft draft = {document, document->language, {document, {"study-"}, true}, viewed, kernels};

    document_heading(document, 1, authorship->title ? authorship->title : default_title(&draft, rankings->fleet).text);
    if (authorship->author) document_text(document, PART_AUTHOR, authorship->author);
    const size_t opening = document->parts.count;
    write_body(&draft, fleet, rankings);
    document_insert_sentences(document, opening, PART_NOTE, notes_on(rankings->fleet, refusals));
    document_insert_sentences(document, opening, PART_PARAGRAPH, draft_take_summary(&draft));
    write_ending(&draft, authorship);
    subject_free(viewed);
    subject_free(kernels);
}
