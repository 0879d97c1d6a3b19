// What the block's shape and the number of threads do.

#include "report/charts/charts.h"
#include "report/charts/scale.h"

static void draw_block_map(const Chapter *chapter, const Slice *slice, const SizeGroup *c, const char *name,
                           const char *slug) {
    enum { SIDE_LIMIT = 12 }; // beyond it the cells cannot hold their figures
    const Language language = slice->view->language;
    const PointList blocks = group_settings(c, name);
    Scale xs = {0}, ys = {0};
    for (size_t i = 0; i < blocks.count; i++) {
        scale_add(&xs, blocks.items[i]->block.x);
        scale_add(&ys, blocks.items[i]->block.y);
    }
    Chart chart = slice_chart(chapter, slice, "block_map", stringf("block-map-%s", slug).text,
                              stringf("%s, %s", name, size_detail(c, language).text).text);
    chart.x_label = trf(language, "Block %s, threads", "X");
    chart.y_label = trf(language, "Block %s, threads", "Y");
    labels_add(&chart.marks, 0, time_axis(slice->view).text);
    for (size_t i = 0; i < xs.count; i++) labels_add(&chart.tics, (double)i + 1, stringf("%.0f", xs.items[i]).text);
    for (size_t row = 0; row < ys.count; row++) {
        chart_series(&chart, stringf("%.0f", ys.items[row]).text, style_numbered(row));
        for (size_t i = 0; i < blocks.count; i++)
            if (blocks.items[i]->block.y == ys.items[row])
                chart_sample(&chart, time_sample((double)scale_index(&xs, blocks.items[i]->block.x) + 1,
                                                 blocks.items[i], slice->view));
    }
    // A handful of blocks scattered over a grid reads better as a line.
    const bool is_grid = xs.count > 1 && ys.count > 1 && xs.count <= SIDE_LIMIT && ys.count <= SIDE_LIMIT &&
                         blocks.count >= xs.count + ys.count;
    chart_finish(&chart, is_grid ? 1 : SIZE_MAX, chapter->document,
                 tr(language, "time for each block shape. Lighter is faster; an empty cell has no time."));
    free(xs.items);
    free(ys.items);
    free(blocks.items);
}

static size_t count_settings(const SizeGroup *c, const char *name) {
    const PointList settings = group_settings(c, name);
    free(settings.items);
    return settings.count;
}

static int block_order(const void *left, const void *right) {
    return point_block_order(*(const RowPoint *const *)left, *(const RowPoint *const *)right);
}

// A point for each block that has a time at some size.
static PointList blocks_tried(const Slice *slice, const char *name) {
    PointList blocks = {0};
    FOR_EACH (c, &slice->groups)
        for (size_t i = 0; i < c->points.count; i++)
            if (c->points.items[i]->name == name && point_is_timed(c->points.items[i]))
                APPEND(&blocks, c->points.items[i]);
    if (!blocks.count) return blocks;
    qsort(blocks.items, blocks.count, sizeof(const RowPoint *), block_order);
    size_t distinct = 1;
    for (size_t i = 1; i < blocks.count; i++)
        if (block_order(&blocks.items[i], &blocks.items[distinct - 1]) != 0) blocks.items[distinct++] = blocks.items[i];
    blocks.count = distinct;
    return blocks;
}

static void draw_block_lines(const Chapter *chapter, const Slice *slice, const char *name, const char *slug) {
    const Language language = slice->view->language;
    Chart chart = slice_chart(chapter, slice, "block_lines", stringf("blocks-%s", slug).text, name);
    chart.x_label = stringf("%s", tr(language, "Block (X × Y), threads"));
    chart.y_label = time_axis(slice->view);
    chart.categories = true;
    const PointList blocks = blocks_tried(slice, name);
    for (size_t i = 0; i < blocks.count; i++) labels_add(&chart.tics, (double)i + 1, blocks.items[i]->row->block);
    FOR_EACH (c, &slice->groups) {
        if (count_settings(c, name) < 2) continue;
        chart_series(&chart, size_detail(c, language).text, style_numbered(chart.series.count));
        for (size_t i = 0; i < blocks.count; i++)
            chart_sample(&chart, time_sample((double)i + 1, group_on_track(c, blocks.items[i]), slice->view));
    }
    free(blocks.items);
    chart_finish(&chart, 2, chapter->document, tr(language, "time against block shape, one line per size."));
}

static const RowPoint *with_threads(const SizeGroup *c, const char *name, double threads) {
    for (size_t i = 0; i < c->points.count; i++)
        if (c->points.items[i]->name == name && c->points.items[i]->row->threads == threads) return c->points.items[i];
    return NULL;
}

// Each line is measured against its own variant on the fewest threads in the chart.
static void draw_scaling(const Chapter *chapter, const Slice *slice, const PointList *variants) {
    const Language language = slice->view->language;
    Scale counts = {0};
    for (size_t i = 0; i < variants->count; i++) {
        const SizeGroup *c = slice_widest_sweep(slice, variants->items[i]->name);
        for (size_t j = 0; c && j < c->points.count; j++)
            if (c->points.items[j]->name == variants->items[i]->name && c->points.items[j]->row->threads >= 1)
                scale_add(&counts, c->points.items[j]->row->threads);
    }
    if (!counts.count) return;
    Chart chart = slice_chart(chapter, slice, "scaling", "scaling", "");
    chart.x_label = stringf("%s", tr(language, "CPU threads"));
    chart.y_label = counts.items[0] == 1 ? stringf("%s", tr(language, "Speed-up over one thread, times"))
                                         : trf(language, "Speed-up over %.0f threads, times", counts.items[0]);
    labels_add(&chart.marks, counts.items[0], tr(language, "ideal"));
    chart_scale_tics(&chart, &counts);
    for (size_t i = 0; i < variants->count; i++) {
        const char *name = variants->items[i]->name;
        const SizeGroup *c = slice_widest_sweep(slice, name);
        const RowPoint *first = c ? with_threads(c, name, counts.items[0]) : NULL;
        if (!c || !point_is_timed(first)) continue;
        chart_series(&chart, stringf("%s, %s", name, shape_text(c->problem.shape).text).text, style_of_variant(name));
        for (size_t j = 0; j < counts.count; j++) {
            const RowPoint *point = with_threads(c, name, counts.items[j]);
            if (point) chart_sample(&chart, speedup_sample(counts.items[j], point, first, slice->view));
        }
    }
    free(counts.items);
    chart_finish(&chart, 2, chapter->document,
                 tr(language, "scaling with the number of CPU threads, against the ideal."));
}

void chart_blocks_and_threads(const Chapter *chapter, const Slice *slice) {
    const PointList variants = slice_variants(slice);
    for (size_t i = 0; i < variants.count; i++) {
        const RowPoint *variant = variants.items[i];
        const SizeGroup *c = slice_widest_sweep(slice, variant->name);
        if (!c || !variant->block.x) continue;
        draw_block_map(chapter, slice, c, variant->name, variant_slug(variant, i).text);
        draw_block_lines(chapter, slice, variant->name, variant_slug(variant, i).text);
    }
    draw_scaling(chapter, slice, &variants);
    free(variants.items);
}
