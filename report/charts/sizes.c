// Time, throughput and speed-up against size.
#include <math.h>

#include "report/charts/charts.h"
#include "report/charts/scale.h"

// Squares lie on a scale. Other shapes have no order, and so are named one by one.
typedef struct {
    GroupList groups;
    bool named;
} SizeAxis;

static SizeAxis sizes_where(const Slice *slice, bool squares) {
    SizeAxis axis = {.named = !squares};
    FOR_EACH (group, &slice->groups)
        if (problem_is_square(group->problem) == squares) APPEND(&axis.groups, group);
    return axis;
}

// The squares, if they make a line and the other shapes are a preset's extras.
static SizeAxis main_axis(const Chapter *chapter, const Slice *slice) {
    const SizeAxis squares = sizes_where(slice, true);
    if (squares.groups.count == slice->groups.count) return squares;
    const bool typed = chapter->brief ? slice->groups.items[0].place : slice->view->filters->sizes.count;
    if (squares.groups.count >= 2 && !typed) return squares;
    free(squares.groups.items);
    return (SizeAxis){slice_groups_as_typed(slice), true};
}

static double x_of(const SizeAxis *axis, size_t index) {
    return (double)(axis->named ? index + 1 : axis->groups.items[index]->problem.shape.n);
}

// Call it once the samples are in: a scale is labelled where they are.
static void label_axis(Chart *chart, const Slice *slice, const SizeAxis *axis) {
    const Language language = slice->view->language;
    chart->x_label = trf(language, "Size (%s), elements", size_notation(slice->op, axis->named));
    chart->categories = axis->named;
    if (axis->named) {
        for (size_t i = 0; i < axis->groups.count; i++)
            labels_add(&chart->tics, x_of(axis, i), slice_size_text(slice, axis->groups.items[i]).text);
        return;
    }
    Scale scale = {0};
    FOR_EACH (series, &chart->series)
        FOR_EACH (sample, &series->samples)
            if (!isnan(sample->y)) scale_add(&scale, sample->x);
    chart->linear = scale_is_linear(&scale);
    chart_scale_tics(chart, &scale);
    free(scale.items);
}

// A size that this setting never tried is passed over; one that it tried without getting a time leaves a gap.
static void add_track(Chart *chart, const View *view, const SizeAxis *axis, const RowPoint *track, Measure measure) {
    for (size_t i = 0; i < axis->groups.count; i++) {
        const SizeGroup *group = axis->groups.items[i];
        const RowPoint *point = group_on_track(group, track);
        const double x = x_of(axis, i);
        if (!point && !axis->named) continue;
        chart_sample(chart, measure == MEASURE_TIME         ? time_sample(x, point, view)
                            : measure == MEASURE_THROUGHPUT ? rate_sample(x, point, view)
                                                            : speedup_sample(x, point, group->baseline, view));
    }
}

static void label_measure(Chart *chart, const Chapter *chapter, const Slice *slice, Measure measure, Device device) {
    View view = *slice->view;
    view.end_to_end = view.end_to_end && device != DEVICE_CPU;
    if (measure == MEASURE_TIME) chart_time_axis(chart, chapter, &view);
    if (measure == MEASURE_THROUGHPUT) chart_rate_axis(chart, chapter, &view, slice_rate_kind(slice));
    if (measure == MEASURE_SPEEDUP)
        chart->y_label = stringf(view.end_to_end ? tr(view.language, "Speed-up over %s\nwith transfers")
                                                 : tr(view.language, "Speed-up over %s"),
                                 shortened(slice_baseline_label(slice).text, 20).text);
}

static void draw(const Chapter *chapter, const Slice *slice, const SizeAxis *axis, Measure measure, Device device) {
    static const char *const templates[] = {"time", "throughput", "speedup"};
    static const char *const captions[] = {
        TR("time against size. Lower is better; whiskers are confidence intervals."),
        TR("throughput against size. Higher is better; whiskers are confidence intervals."),
        TR("speed-up against size, where the baseline has a time. Above 1 is faster than the baseline."),
    };
    const View *view = slice->view;
    if (axis->groups.count < 2) return;
    String kind = stringf("%s", word_name(&device_words, device));
    string_join(&kind, "-", stringf("%s%s", templates[measure], axis->named ? "-shapes" : "").text);
    Chart chart = slice_chart(chapter, slice, templates[measure], kind.text, device ? device_name(device) : "");
    PointList variants = slice_variants(slice);
    user_kernels_first(&variants);
    FOR_EACH (variant, &variants) {
        const RowPoint *track = groups_main_track(&axis->groups, (*variant)->name);
        if (!track || (device && track->row->device != device)) continue;
        if (chapter->brief && measure == MEASURE_SPEEDUP && slice->baseline && point_same_track(track, slice->baseline))
            continue;
        chart_series(&chart, point_label(track, view->language).text, track->style);
        add_track(&chart, view, axis, track, measure);
    }
    free(variants.items);
    label_axis(&chart, slice, axis);
    label_measure(&chart, chapter, slice, measure, device);
    chart.least_shown = chart.tics.count < 2 ? SIZE_MAX : 0;
    chart_finish(&chart, 2, chapter->document, tr(view->language, captions[measure]));
}

void chart_against_size(const Chapter *chapter, const Slice *slice, Measure measure, Device device) {
    const SizeAxis axis = main_axis(chapter, slice);
    draw(chapter, slice, &axis, measure, device);
    free(axis.groups.items);
}

void chart_shapes(const Chapter *chapter, const Slice *slice) {
    const SizeAxis axis = main_axis(chapter, slice), others = sizes_where(slice, false);
    if (!axis.named) draw(chapter, slice, &others, MEASURE_THROUGHPUT, DEVICE_NONE);
    free(others.groups.items);
    free(axis.groups.items);
}

// A preset tries most settings at a size or two, which makes no line. Settings that the user named always do.
static void draw_settings(const Chapter *chapter, const Slice *slice, const SizeAxis *axis, const RowPoint *lead) {
    const View *view = slice->view;
    const bool blocks = lead->block.x, named = blocks ? view->filters->blocks.count : view->filters->threads.count;
    const size_t least = named ? 1 : groups_track_length(&axis->groups, lead);
    Chart chart = variant_chart(chapter, slice, "time", "time", lead, lead->name);
    const PointList tracks = groups_tracks(&axis->groups, lead->name);
    FOR_EACH (track, &tracks) {
        if (groups_track_length(&axis->groups, *track) < least) continue;
        chart_series(&chart, point_setting(*track, view->language).text, style_numbered(chart.series.count));
        add_track(&chart, view, axis, *track, MEASURE_TIME);
    }
    free(tracks.items);
    label_axis(&chart, slice, axis);
    chart_time_axis(&chart, chapter, view);
    const size_t lines = chart.series.count;
    const bool worth_drawing = lines >= 2 && (!chapter->brief || lines <= STUDY_LINES);
    chart_finish(&chart, worth_drawing ? lines + 1 : SIZE_MAX, chapter->document,
                 blocks ? tr(view->language, "time against size, one line per block.")
                        : tr(view->language, "time against size, one line per number of threads."));
}

void chart_settings_against_size(const Chapter *chapter, const Slice *slice, const RowPoint *variant) {
    const SizeAxis axis = main_axis(chapter, slice);
    const RowPoint *lead = groups_main_track(&axis.groups, variant->name);
    if (lead) draw_settings(chapter, slice, &axis, lead);
    free(axis.groups.items);
}

void chart_transfers(const Chapter *chapter, const Slice *slice, const RowPoint *track, const char *cpu) {
    View view = *slice->view;
    view.end_to_end = false;
    const SizeAxis axis = main_axis(chapter, slice);
    Chart chart = slice_chart(chapter, slice, "time", "transfers", point_label(track, view.language).text);
    Style alone = track->style;
    alone.dash = DOTTED;
    alone.marker = CIRCLE;
    const char *const names[] = {tr(view.language, "with transfers"), tr(view.language, "kernel alone"), cpu};
    const Style styles[] = {track->style, alone, ladder_step_of("serial")->style};
    for (size_t line = 0; line < COUNT(names); line++) {
        chart_series(&chart, names[line], styles[line]);
        for (size_t i = 0; i < axis.groups.count; i++) {
            const SizeGroup *group = axis.groups.items[i];
            const RowPoint *point =
                names[line] == cpu ? group_best(group, (PointFilter){DEVICE_CPU}) : group_on_track(group, track);
            const double ms = (line ? point_kernel_time(point) : point_end_to_end_time(point)).ms;
            if (point || axis.named) chart_sample(&chart, (Sample){x_of(&axis, i), ms, ms, ms});
        }
    }
    label_axis(&chart, slice, &axis);
    chart_time_axis(&chart, chapter, &view);
    chart_finish(&chart, groups_track_length(&axis.groups, track) < 2 ? SIZE_MAX : 2, chapter->document,
                 tr(view.language, "time against size, with transfers and without."));
    free(axis.groups.items);
}
