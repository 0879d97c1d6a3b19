// Each operation under a device's measured ceilings.
#include <math.h>

#include "report/charts/charts.h"
#include "report/model/roofline_bound.h"

static int ladder_order(const void *left, const void *right) {
    const RowPoint *a = *(const RowPoint *const *)left, *b = *(const RowPoint *const *)right;
    return a->name != b->name ? point_ladder_order(a, b) : point_order(a, b);
}

// Operations of nearly equal intensity share a label, which would otherwise be printed over itself.
static void name_operation(Chart *chart, double intensity, const char *name) {
    FOR_EACH (note, &chart->notes) {
        if (fabs(log(note->at / intensity)) > log(1.35)) continue;
        string_join(&note->text, ", ", name);
        return;
    }
    labels_add(&chart->notes, intensity, name);
}

// Each operation is shown at one size: the largest that the most variants ran.
static PointList gather(Chart *chart, const Slices *slices, const Slice *first, Device device) {
    PointList points = {0};
    for (const Slice *slice = first; slice < slices->items + slices->count; slice++) {
        if (slice->type != first->type || !slice_is_usual(slice) || slice_rate_kind(slice) == RATE_BYTES) continue;
        const PointList ladder = group_ladder(slice_focus(slice, device));
        const size_t before = points.count;
        for (size_t i = 0; i < ladder.count; i++)
            if (ladder.items[i]->row->device == device && point_in_mode(ladder.items[i], first->mode))
                APPEND(&points, ladder.items[i]);
        if (points.count > before)
            name_operation(chart, roofline_bound(slice->machine, points.items[before]).intensity,
                           word_name(&op_words, slice->op));
        free(ladder.items);
    }
    if (points.count) qsort(points.items, points.count, sizeof(const RowPoint *), ladder_order);
    return points;
}

static void mark_roof(Chart *chart, Language language, const char *what, double level, const char *unit) {
    if (level > 0)
        labels_add(&chart->marks, level, stringf("%s: %s %s", what, number_text(language, level).text, unit).text);
}

// The slice that gives the chart its type and mode, or NULL.
static const Slice *first_on(const Slices *slices, Device device) {
    FOR_EACH (slice, slices)
        if (slice_is_usual(slice) && slice_rate_kind(slice) != RATE_BYTES && slice_largest(slice, device)) return slice;
    return NULL;
}

void chart_roofline(const Chapter *chapter, const Slices *slices, Device device) {
    const Slice *first = first_on(slices, device);
    if (!first) return;
    const Ceilings *ceilings = &first->machine->ceilings[device];
    const double fma = ceilings_gflops(ceilings, UNIT_FMA, first->type);
    if (ceilings->gbps <= 0) return;
    View view = *first->view;
    view.end_to_end = false; // a roof bounds the kernel alone
    const char *unit = rate_unit(view.language, slice_rate_kind(first));

    Chart chart = {"roofline",
                   stringf("%sroofline-%s", chapter->prefix.text, word_name(&device_words, device)),
                   stringf("%s, %s — %s", device_name(device), word_name(&type_words, first->type),
                           machine_title(first->machine).text),
                   stringf("%s", tr(view.language, "Arithmetic intensity, operations per byte")),
                   rate_axis(&view, unit),
                   .least_shown = 2};
    mark_roof(&chart, view.language, tr(view.language, "memory"), ceilings->gbps, tr(view.language, "GB/s"));
    mark_roof(&chart, view.language, "FMA", fma, unit);
    const PointList points = gather(&chart, slices, first, device);
    Set units = 0;
    for (size_t i = 0; i < points.count; i++) {
        RowPoint point = *points.items[i];
        point.time = point_kernel_time(&point);
        if (i == 0 || point.name != points.items[i - 1]->name)
            chart_series(&chart, point_name(&point, view.language).text, point.style);
        chart_sample(&chart, rate_sample(roofline_bound(first->machine, &point).intensity, &point, &view));
        units |= SET(point.row->unit);
    }
    for (Unit kind = UNIT_SPLIT; kind >= UNIT_TENSOR; kind--)
        if (units & SET(kind))
            mark_roof(&chart, view.language, unit_name(view.language, kind, first->type),
                      ceilings_gflops(ceilings, kind, first->type), unit);
    free(points.items);
    chart_finish(&chart, chart.marks.count > 1 ? 1 : SIZE_MAX, chapter->document,
                 tr(view.language, "the roofline from the measured ceilings. The slope is the memory's, and "
                                   "the flat is arithmetic's; a point above the slope was served from cache. Each "
                                   "operation is at the largest size that the most variants ran."));
}
