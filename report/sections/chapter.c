#include "report/sections/chapter.h"

#include "report/charts/charts.h"
#include "report/sections/findings.h"
#include "report/sections/openacc.h"
#include "report/sections/slice_tables.h"

void chapter_write_overview(Document *document, const View *view, const Machine *machine) {
    Slices slices = slices_of(machine, view);
    const String caption =
        trf(view->language, "%s: the fastest variants, at the largest size that the most variants ran.",
            machine->label.text);
    document_table(document, caption.text, overview_table(&slices));
    slices_free(&slices);
}

static void add_table(const Chapter *chapter, const Slice *slice, const char *caption, Table table) {
    document_table(chapter->document,
                   stringf("%s — %s: %s", slice_title(slice).text, slice->machine->label.text, caption).text, table);
}

// The one shape that is not square, or NULL: with no other, it is on no chart against size.
static const SizeGroup *lone_shape(const Slice *slice) {
    const SizeGroup *found = NULL;
    FOR_EACH (c, &slice->groups) {
        if (shape_is_square(c->problem.shape)) continue;
        if (found) return NULL;
        found = c;
    }
    return found;
}

// The slow CPU variants stop at sizes too small to fill a GPU, so no single size shows the whole ladder at its best.
static void write_ladders(const Chapter *chapter, const Slice *slice) {
    const SizeGroup *whole = slice_focus(slice, DEVICE_NONE);
    const SizeGroup *large = slice_largest(slice, DEVICE_GPU) ? slice_focus(slice, DEVICE_GPU) : whole;
    const SizeGroup *first = slice->leads ? whole : large, *lone = lone_shape(slice);
    const String caption =
        trf(slice->view->language, "the variants at size %s.", shape_text(first->problem.shape).text);
    add_table(chapter, slice, caption.text, ladder_table(slice, first));
    chart_ladder(chapter, slice, first);
    if (large != first) chart_ladder(chapter, slice, large);
    if (lone && lone != first && lone != large) chart_ladder(chapter, slice, lone);
}

// An operation's first slice gets every chart. Another type or mode gets those that show what it changes, which keeps
// a large study short; a filter can make any slice the first.
static void write_slice(const Chapter *chapter, const Slice *slice) {
    const Language language = slice->view->language;
    const bool usual = slice_is_usual(slice);
    document_heading(chapter->document, 3, slice_title(slice).text);
    if (!slice_largest(slice, DEVICE_NONE)) {
        document_paragraph(chapter->document, tr(language, "No point here has a time."));
        return;
    }
    document_list(chapter->document, findings_of(slice));
    add_table(chapter, slice, tr(language, "times and speed-ups."), speedup_table(slice));
    if (slice->mode.memory == slice->usual_mode.memory) {
        add_table(chapter, slice,
                  tr(language, "each variant's time in ms, with its default block and threads, or else its best."),
                  times_table(slice));
        add_table(chapter, slice,
                  tr(language, "OpenACC against CUDA and cuBLAS. A ratio above 1 means that OpenACC takes longer."),
                  openacc_table(slice));
        chart_against_size(chapter, slice, !slice->leads);
        write_ladders(chapter, slice);
    }
    if (slice->leads) chart_settings_against_size(chapter, slice);
    if (usual) chart_blocks_and_threads(chapter, slice);
    if (slice->leads || (!usual && slice->mode.cache == slice->usual_mode.cache)) chart_end_to_end(chapter, slice);
    if (slice->leads) chart_error(chapter, slice);
}

void chapter_write(Document *document, const Fleet *fleet, size_t machine_index, bool one_of_several) {
    const Language language = fleet->view.language;
    const Machine *machine = &fleet->machines.items[machine_index];
    Chapter chapter = {document};
    if (one_of_several) chapter.prefix = stringf("m%zu-", machine_index + 1);
    document_heading(document, 2, trf(language, "Results and findings: %s", machine->label.text).text);
    if (machine->borrowed) {
        chapter.prefix = stringf("reference-");
        document_paragraph(document, tr(language, "Every figure in this section, the CPU's too, was measured on the "
                                                  "reference machine, and not on yours."));
    }
    if (one_of_several || machine->borrowed) chapter_write_overview(document, &fleet->view, machine);
    Slices slices = slices_of(machine, &fleet->view);
    chart_roofline(&chapter, &slices, DEVICE_GPU);
    if (!machine->borrowed) chart_roofline(&chapter, &slices, DEVICE_CPU);
    FOR_EACH (slice, &slices) write_slice(&chapter, slice);
    slices_free(&slices);
}
