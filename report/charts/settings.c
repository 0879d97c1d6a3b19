// What the block's shape, a --define and the number of threads do.

#include "report/charts/charts.h"
#include "report/charts/scale.h"
#include "report/model/defines.h"

bool chart_block_map(const Chapter *chapter, const Slice *slice, const RowPoint *variant) {
    enum { SIDE_LIMIT = 12 }; // beyond it the cells cannot hold their figures
    const Language language = slice->view->language;
    const SizeGroup *group = slice_widest_sweep(slice, variant->name);
    if (!group) return false;
    const PointList blocks = group_settings(group, variant->name);
    Scale xs = {0}, ys = {0};
    for (size_t i = 0; i < blocks.count; i++) {
        scale_add(&xs, blocks.items[i]->block.x);
        scale_add(&ys, blocks.items[i]->block.y);
    }
    Chart chart = variant_chart(chapter, slice, "block_map", "block-map", variant, variant->name);
    chart.x_label = trf(language, "Block %s, threads", "X");
    for (size_t i = 0; i < xs.count; i++) labels_add(&chart.tics, (double)i + 1, stringf("%.0f", xs.items[i]).text);
    for (size_t row = 0; row < ys.count; row++) {
        chart_series(&chart, stringf("%.0f", ys.items[row]).text, style_numbered(row));
        for (size_t i = 0; i < blocks.count; i++)
            if (blocks.items[i]->block.y == ys.items[row])
                chart_sample(&chart, time_sample((double)scale_index(&xs, blocks.items[i]->block.x) + 1,
                                                 blocks.items[i], slice->view));
    }
    chart_time_axis(&chart, chapter, slice->view);
    labels_add(&chart.marks, 0, stringf("%s (%s)", chart.y_label.text, size_detail(slice, group).text).text);
    chart.y_label = trf(language, "Block %s, threads", "Y");
    // A handful of blocks scattered over a grid reads better as a line.
    const bool is_grid = xs.count > 1 && ys.count > 1 && xs.count <= SIDE_LIMIT && ys.count <= SIDE_LIMIT &&
                         blocks.count >= xs.count + ys.count;
    chart_finish(
        &chart, is_grid ? 1 : SIZE_MAX, chapter->document,
        trf(language, "time for each block shape at size %s. Lighter is faster.", slice_size_text(slice, group).text)
            .text);
    free(xs.items);
    free(ys.items);
    free(blocks.items);
    return is_grid;
}

static int block_order(const void *left, const void *right) {
    return point_block_order(*(const RowPoint *const *)left, *(const RowPoint *const *)right);
}

// The tracks lie along the axis, and each size at which two of them have a time is a line.
static void add_size_lines(Chart *chart, const Chapter *chapter, const Slice *slice, const PointList *tracks) {
    GroupList sizes = {0};
    FOR_EACH (group, &slice->groups) {
        size_t timed = 0;
        FOR_EACH (track, tracks) timed += group_timed(group, *track) != NULL;
        if (timed >= 2) APPEND(&sizes, group);
    }
    if (chapter->brief) groups_thin(&sizes, STUDY_LINES);
    chart->categories = true;
    FOR_EACH (group, &sizes) {
        chart_series(chart, size_detail(slice, *group).text, style_numbered(chart->series.count));
        for (size_t i = 0; i < tracks->count; i++)
            chart_sample(chart, time_sample((double)i + 1, group_on_track(*group, tracks->items[i]), slice->view));
    }
    chart_time_axis(chart, chapter, slice->view);
    free(sizes.items);
}

void chart_block_lines(const Chapter *chapter, const Slice *slice, const RowPoint *variant) {
    const Language language = slice->view->language;
    Chart chart = variant_chart(chapter, slice, "block_lines", "blocks", variant, variant->name);
    chart.x_label = stringf("%s", tr(language, "Block (X × Y), threads"));
    const GroupList groups = slice_groups(slice);
    const PointList blocks = groups_tracks(&groups, variant->name);
    if (blocks.count) qsort(blocks.items, blocks.count, sizeof(const RowPoint *), block_order);
    for (size_t i = 0; i < blocks.count; i++) labels_add(&chart.tics, (double)i + 1, blocks.items[i]->row->block);
    add_size_lines(&chart, chapter, slice, &blocks);
    free(blocks.items);
    free(groups.items);
    chart_finish(&chart, 2, chapter->document, tr(language, "time against block shape, one line per size."));
}

void chart_defines(const Chapter *chapter, const Slice *slice, const RowPoint *variant) {
    const Language language = slice->view->language;
    const PointList builds = builds_of(slice, variant);
    if (!builds.count) return;
    Chart chart = variant_chart(chapter, slice, "block_lines", "defines", builds.items[0], variant->row->variant);
    const String names = build_defines(&builds, builds.items[0], DEFINE_NAMES);
    chart.x_label = variant->block.x ? trf(language, "%s (and the block)", names.text) : names;
    for (size_t i = 0; i < builds.count; i++) {
        String label = build_defines(&builds, builds.items[i], DEFINE_VALUES);
        if (builds.items[i]->block.x) string_join(&label, " ", stringf("(%s)", builds.items[i]->row->block).text);
        labels_add(&chart.tics, (double)i + 1, label.text);
    }
    add_size_lines(&chart, chapter, slice, &builds);
    free(builds.items);
    chart_finish(&chart, 2, chapter->document, trf(language, "time against %s, one line per size.", names.text).text);
}

static const RowPoint *with_threads(const SizeGroup *group, const char *name, double threads) {
    for (size_t i = 0; i < group->points.count; i++)
        if (group->points.items[i]->name == name && group->points.items[i]->row->threads == threads)
            return group->points.items[i];
    return NULL;
}

// Each line is measured against its own variant on the fewest threads in the chart.
void chart_scaling(const Chapter *chapter, const Slice *slice, const PointList *variants) {
    const Language language = slice->view->language;
    Scale counts = {0};
    for (size_t i = 0; i < variants->count; i++) {
        const SizeGroup *group = slice_widest_sweep(slice, variants->items[i]->name);
        for (size_t j = 0; group && j < group->points.count; j++)
            if (group->points.items[j]->name == variants->items[i]->name && group->points.items[j]->row->threads >= 1)
                scale_add(&counts, group->points.items[j]->row->threads);
    }
    if (!counts.count) return;
    Chart chart = slice_chart(chapter, slice, "scaling", "scaling", "");
    chart.x_label = stringf("%s", tr(language, "CPU threads"));
    chart.y_label = counts.items[0] == 1 ? stringf("%s", tr(language, "Speed-up over one thread"))
                                         : trf(language, "Speed-up over %.0f threads", counts.items[0]);
    labels_add(&chart.marks, counts.items[0], tr(language, "ideal"));
    chart_scale_tics(&chart, &counts);
    for (size_t i = 0; i < variants->count; i++) {
        const char *name = variants->items[i]->name;
        const SizeGroup *group = slice_widest_sweep(slice, name);
        const RowPoint *first = group ? with_threads(group, name, counts.items[0]) : NULL;
        if (!group || !point_is_timed(first)) continue;
        chart_series(&chart, stringf("%s, %s", name, slice_size_text(slice, group).text).text, first->style);
        for (size_t j = 0; j < counts.count; j++) {
            const RowPoint *point = with_threads(group, name, counts.items[j]);
            if (point) chart_sample(&chart, speedup_sample(counts.items[j], point, first, slice->view));
        }
    }
    free(counts.items);
    chart_finish(&chart, 2, chapter->document,
                 tr(language, "scaling with the number of CPU threads, against the ideal."));
}
