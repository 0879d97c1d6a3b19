// The variants side by side at one size.
#include <math.h>
#include <string.h>

#include "report/charts/charts.h"
#include "report/model/roofline_bound.h"

static void add_mark(Chart *chart, const Slice *slice, const char *what, double rate) {
    if (rate > 0)
        labels_add(&chart->marks, rate,
                   stringf("%s: %s", what, rate_text(slice->view->language, slice_rate_kind(slice), rate).text).text);
}

// The ceiling that is marked is the highest that any bar works under.
static void mark_ceiling(Chart *chart, const Slice *slice, const PointList *ladder) {
    const Language language = slice->view->language;
    RooflineBound highest = {0};
    const RowPoint *under = NULL;
    for (size_t i = 0; i < ladder->count; i++) {
        const RooflineBound roof = roofline_bound(slice->machine, ladder->items[i]);
        if (!(roof.rate > highest.rate)) continue;
        highest = roof;
        under = ladder->items[i];
    }
    if (!under) return;
    const char *what = highest.memory                     ? TR("%s memory ceiling")
                       : unit_is_tensor(under->row->unit) ? TR("%s tensor ceiling")
                                                          : TR("%s arithmetic ceiling");
    add_mark(chart, slice, stringf(tr(language, what), device_name(under->row->device)).text, highest.rate);
}

// A less exact variant is no step of the same ladder. The error chart shows what it gains.
static PointList ladder_points(const SizeGroup *group) {
    PointList ladder = group_ladder(group);
    size_t kept = 0;
    for (size_t i = 0; i < ladder.count; i++)
        if (point_bits_dropped(ladder.items[i]) == group_bits_dropped(group, DEVICE_NONE))
            ladder.items[kept++] = ladder.items[i];
    ladder.count = kept;
    user_kernels_first(&ladder);
    return ladder;
}

void chart_ladder(const Chapter *chapter, const Slice *slice, const SizeGroup *group) {
    const View *view = slice->view;
    const RowPoint *baseline = chapter->brief ? NULL : group->baseline, *library = group_library(group, DEVICE_GPU);
    Chart chart =
        slice_chart(chapter, slice, "ladder", stringf("ladder-%s", problem_size_text(group->problem).text).text,
                    size_detail(slice, group).text);
    chart.least_shown = 3;
    const PointList ladder = ladder_points(group);
    for (size_t i = 0; i < ladder.count; i++) {
        const RowPoint *point = ladder.items[i];
        const Sample sample = rate_sample((double)i + 1, point, view);
        String note = stringf("%s", rate_text(view->language, slice_rate_kind(slice), sample.y).text);
        if (baseline && !group_is_baseline(group, point))
            string_join(&note, " ",
                        stringf("(%s)", speedup_text(view->language, point->time, baseline->time).text).text);
        chart_series(&chart, point_label(point, view->language).text, point->style);
        chart_sample(&chart, sample);
        labels_add(&chart.notes, sample.x, note.text);
    }
    mark_ceiling(&chart, slice, &ladder);
    if (library && !(chapter->brief && group_on_track(group, library)))
        add_mark(&chart, slice, strcmp(library->name, "cub") == 0 ? "CUB" : "cuBLAS", point_rate(library));
    chart_rate_axis(&chart, chapter, view, slice_rate_kind(slice));
    const bool ends_with_openacc = ladder.count && ladder.items[ladder.count - 1]->step->openacc;
    free(ladder.items);
    String caption = stringf("%s", tr(view->language, "the throughput of each variant."));
    if (ends_with_openacc)
        string_join(&caption, " ", tr(view->language, "OpenACC comes last, for comparison: it is not a further step."));
    if (baseline)
        string_join(&caption, " ",
                    trf(view->language, "In brackets is the speed-up over %s.", slice_baseline_label(slice).text).text);
    chart_finish(&chart, 2, chapter->document, caption.text);
}

enum { STAGE_COUNT = 4 };

// The time from the start of the run to the start of a stage; NAN if any of it is unknown.
static double time_before(const Row *row, size_t stage) {
    const double stages[STAGE_COUNT] = {row->alloc_ms, row->upload_ms, row->median_ms, row->download_ms};
    double sum = 0;
    for (size_t i = 0; i < stage; i++) sum += stages[i];
    return sum;
}

void chart_end_to_end(const Chapter *chapter, const Slice *slice) {
    static const char *const stages[STAGE_COUNT] = {TR("allocation"), TR("upload"), TR("kernel"), TR("download")};
    const Language language = slice->view->language;
    const SizeGroup *group = slice_focus(slice, DEVICE_GPU);
    Chart chart = slice_chart(chapter, slice, "trip", "trip", size_detail(slice, group).text);
    PointList ladder = group_ladder(group);
    user_kernels_first(&ladder);
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        chart_series(&chart, tr(language, stages[stage]), style_numbered(stage));
        double place = 0;
        for (size_t i = 0; i < ladder.count; i++) {
            const Row *row = ladder.items[i]->row;
            const double start = time_before(row, stage), end = time_before(row, stage + 1),
                         sum = time_before(row, STAGE_COUNT);
            if (isnan(sum)) continue;
            chart_sample(&chart, (Sample){++place, end - start, start, end});
            if (stage) continue;
            labels_add(&chart.tics, place, shortened(point_label(ladder.items[i], language).text, 36).text);
            labels_add(&chart.notes, place,
                       trf(language, "kernel: %s", percent_text(language, row->median_ms / sum).text).text);
        }
    }
    free(ladder.items);
    chart_time_axis(&chart, chapter, &(View){language});
    chart_finish(&chart, 1, chapter->document, tr(language, "the end-to-end time, and the kernel's share of it."));
}

static void draw_error(const Chapter *chapter, const Slice *slice, const SizeGroup *group, const char *kind) {
    const View *view = slice->view;
    Chart chart = slice_chart(chapter, slice, "error", kind, size_detail(slice, group).text);
    chart.x_label = rate_axis(view, rate_unit(view->language, slice_rate_kind(slice)));
    chart.y_label = stringf("%s", tr(view->language, "Relative error"));
    const PointList ladder = group_ladder(group);
    for (size_t i = 0; i < ladder.count; i++) {
        const RowPoint *point = ladder.items[i];
        const double error = point->row->error;
        chart_series(&chart, point_label(point, view->language).text, point->style);
        if (error > 1e-30 && error < 1e30) chart_sample(&chart, (Sample){point_rate(point), error, error, error});
    }
    free(ladder.items);
    chart_finish(&chart, 2, chapter->document,
                 tr(view->language, "error against speed. Lower right is better; exact results are not drawn."));
}

static bool trades_precision(const SizeGroup *group) {
    for (size_t i = 0; i < group->points.count; i++)
        if (point_bits_dropped(group->points.items[i])) return true;
    return false;
}

// What dropping bits gains shows only at a size that fills the GPU, which the slow CPU variants never reach.
void chart_error(const Chapter *chapter, const Slice *slice) {
    const SizeGroup *whole = slice_focus(slice, DEVICE_NONE), *large = slice_focus(slice, DEVICE_GPU);
    draw_error(chapter, slice, whole, "error");
    if (large != whole && trades_precision(large))
        draw_error(chapter, slice, large, stringf("error-%s", problem_size_text(large->problem).text).text);
}
