#include "report/sections/chapter.h"

#include <string.h>

#include "report/charts/charts.h"
#include "report/sections/findings.h"
#include "report/sections/openacc.h"
#include "report/sections/size_table.h"
#include "report/sections/slice_tables.h"

void chapter_write_overview(Document *document, const View *view, const Machine *machine) {
    Slices slices = slices_of(machine, view);
    const String caption =
        trf(view->language, "%s: the fastest CPU variant, and the fastest GPU kernel that is not a library.",
            machine->label.text);
    document_table(document, caption.text, overview_table(&slices, NULL, OVERVIEW_WITH_BASELINE));
    slices_free(&slices);
}

static void add_table(const Chapter *chapter, const Slice *slice, const char *caption, Table table) {
    document_table(chapter->document,
                   stringf("%s — %s: %s", slice_title(slice).text, slice->machine->label.text, caption).text, table);
}

// The one shape that is not square, or NULL: with no other, it is on no chart against size.
static const SizeGroup *lone_shape(const Slice *slice) {
    const SizeGroup *found = NULL;
    FOR_EACH (group, &slice->groups) {
        if (problem_is_square(group->problem)) continue;
        if (found) return NULL;
        found = group;
    }
    return found;
}

// The slow CPU variants stop at sizes too small to fill a GPU, so no single size shows the whole ladder at its best.
static void write_ladders(const Chapter *chapter, const Slice *slice) {
    const SizeGroup *whole = slice_focus(slice, DEVICE_NONE);
    const SizeGroup *large = slice_largest(slice, DEVICE_GPU) ? slice_focus(slice, DEVICE_GPU) : whole;
    const SizeGroup *first = slice->leads ? whole : large, *lone = lone_shape(slice);
    const String caption = trf(slice->view->language, "the variants at size %s.", slice_size_text(slice, first).text);
    add_table(chapter, slice, caption.text, ladder_table(slice, first));
    chart_ladder(chapter, slice, first);
    if (large != first) chart_ladder(chapter, slice, large);
    if (lone && lone != first && lone != large) chart_ladder(chapter, slice, lone);
}

static void write_sizes(const Chapter *chapter, const Slice *slice) {
    const GroupList sizes = slice_groups_as_typed(slice);
    const PointList tracks = slice_main_tracks(slice);
    size_tables_write(chapter->document, slice, &sizes, &tracks,
                      stringf("%s — %s", slice_title(slice).text, slice->machine->label.text).text);
    free(tracks.items);
    free(sizes.items);
}

static void write_settings(const Chapter *chapter, const Slice *slice) {
    const PointList variants = slice_variants(slice);
    FOR_EACH (variant, &variants) {
        if (slice->leads) chart_settings_against_size(chapter, slice, *variant);
        if (variant == variants.items || strcmp(variant[-1]->row->variant, (*variant)->row->variant) != 0)
            chart_defines(chapter, slice, *variant);
        if (!(*variant)->block.x) continue;
        chart_block_map(chapter, slice, *variant);
        chart_block_lines(chapter, slice, *variant);
    }
    chart_scaling(chapter, slice, &variants);
    free(variants.items);
}

// An operation's first slice gets every chart. Another type or mode gets those that show what it changes, which keeps
// a large study short; a filter can make any slice the first.
static void write_slice(const Chapter *chapter, const Slice *slice) {
    const Language language = slice->view->language;
    const bool usual = slice_is_usual(slice);
    document_heading(chapter->document, 3, slice_title(slice).text);
    if (!slice_largest(slice, DEVICE_NONE)) {
        document_text(chapter->document, PART_PARAGRAPH, tr(language, "No point here has a time."));
        return;
    }
    document_list(chapter->document, findings_of(slice));
    add_table(chapter, slice, tr(language, "the fastest variants at each size."), speedup_table(slice));
    if (slice->mode.memory == slice->usual_mode.memory) {
        write_sizes(chapter, slice);
        add_table(chapter, slice,
                  tr(language, "OpenACC against CUDA and cuBLAS. A ratio above 1 means that OpenACC takes longer."),
                  openacc_table(slice));
        for (Measure measure = MEASURE_TIME; measure <= MEASURE_SPEEDUP; measure++)
            if (slice->leads || measure == MEASURE_THROUGHPUT) chart_against_size(chapter, slice, measure, DEVICE_NONE);
        if (slice->leads) chart_shapes(chapter, slice);
        write_ladders(chapter, slice);
    }
    if (usual) write_settings(chapter, slice);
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
        document_text(document, PART_PARAGRAPH,
                      tr(language, "Every figure in this section, the CPU's too, was measured on the "
                                   "reference machine, and not on yours."));
    }
    if (one_of_several || machine->borrowed) chapter_write_overview(document, &fleet->view, machine);
    Slices slices = slices_of(machine, &fleet->view);
    chart_roofline(&chapter, &slices, DEVICE_GPU);
    if (!machine->borrowed) chart_roofline(&chapter, &slices, DEVICE_CPU);
    FOR_EACH (slice, &slices) write_slice(&chapter, slice);
    slices_free(&slices);
}
