// Time, throughput and speed-up against size.

#include "report/charts/charts.h"
#include "report/charts/scale.h"

// Squares lie on a scale. Other shapes have no order, and so are named one by one.
typedef struct {
    LIST(const SizeGroup *) groups;
    bool named;
} SizeAxis;

static SizeAxis sizes_where(const Slice *slice, bool squares, bool others) {
    SizeAxis axis = {.named = others};
    FOR_EACH (c, &slice->groups)
        if (shape_is_square(c->problem.shape) ? squares : others) APPEND(&axis.groups, c);
    return axis;
}

static SizeAxis sizes_as_typed(const Slice *slice) {
    const Filters *filters = slice->view->filters;
    SizeAxis axis = {.named = true};
    bool *taken = allocate(slice->groups.count, sizeof *taken);
    for (size_t i = 0; i < filters->sizes.count; i++) {
        Shape shape = {0};
        operation_shape(slice->op, filters->sizes.items[i], &shape, &(Error){0});
        for (size_t j = 0; j < slice->groups.count; j++) {
            if (taken[j] || !shape_equal(shape, slice->groups.items[j].problem.shape)) continue;
            APPEND(&axis.groups, &slice->groups.items[j]);
            taken[j] = true;
        }
    }
    free(taken);
    return axis;
}

static SizeAxis main_axis(const Slice *slice) {
    SizeAxis squares = sizes_where(slice, true, false);
    const bool typed = slice->view->filters->sizes.count;
    if (squares.groups.count == slice->groups.count || (squares.groups.count >= 2 && !typed)) return squares;
    free(squares.groups.items);
    return typed ? sizes_as_typed(slice) : sizes_where(slice, true, true);
}

static double x_of(const SizeAxis *axis, size_t index) {
    return (double)(axis->named ? index + 1 : axis->groups.items[index]->problem.shape.n);
}

static void label_axis(Chart *chart, const Slice *slice, const SizeAxis *axis) {
    const Language language = slice->view->language;
    const Operation *entry = operation(slice->op);
    const char *named = entry->has_k ? "m × n × k" : "m × n", *square = entry->has_k ? "m = n = k" : "m = n";
    chart->x_label = trf(language, "Size (%s), elements", !entry->has_m ? "n" : axis->named ? named : square);
    chart->categories = axis->named;
    Scale scale = {0};
    for (size_t i = 0; i < axis->groups.count; i++) {
        const Shape shape = axis->groups.items[i]->problem.shape;
        const Size size = {{shape.m, shape.n, shape.k}, 2 + entry->has_k};
        if (axis->named)
            labels_add(&chart->tics, x_of(axis, i), size_text(size).text);
        else
            scale_add(&scale, x_of(axis, i));
    }
    chart_scale_tics(chart, &scale);
    free(scale.items);
}

static size_t track_length(const SizeAxis *axis, const RowPoint *track) {
    size_t length = 0;
    for (size_t i = 0; i < axis->groups.count; i++)
        length += point_is_timed(group_on_track(axis->groups.items[i], track));
    return length;
}

// A point from each of a variant's blocks or thread counts.
static PointList tracks_of(const SizeAxis *axis, const char *name) {
    PointList tracks = {0};
    for (size_t i = axis->groups.count; i-- > 0;) {
        const PointList settings = group_settings(axis->groups.items[i], name);
        for (size_t j = 0; j < settings.count; j++) {
            size_t known = 0;
            while (known < tracks.count && !point_same_track(tracks.items[known], settings.items[j])) known++;
            if (known == tracks.count) APPEND(&tracks, settings.items[j]);
        }
        free(settings.items);
    }
    return tracks;
}

// A variant's line keeps one setting throughout: that measured at the most sizes, and of those the default.
static const RowPoint *main_track(const SizeAxis *axis, const char *name) {
    const PointList tracks = tracks_of(axis, name);
    const RowPoint *best = NULL;
    size_t most = 0;
    for (size_t i = 0; i < tracks.count; i++) {
        const size_t merit = 2 * track_length(axis, tracks.items[i]) + point_is_default(tracks.items[i]);
        if (merit < most || (merit == most && best && tracks.items[i]->time.ms >= best->time.ms)) continue;
        most = merit;
        best = tracks.items[i];
    }
    free(tracks.items);
    return best;
}

typedef enum { TIME, THROUGHPUT, SPEEDUP } Measure;

// A size that this setting never tried is passed over; one that it tried without getting a time leaves a gap.
static void add_track(Chart *chart, const View *view, const SizeAxis *axis, const RowPoint *track, Measure measure) {
    for (size_t i = 0; i < axis->groups.count; i++) {
        const SizeGroup *c = axis->groups.items[i];
        const RowPoint *point = group_on_track(c, track);
        const double x = x_of(axis, i);
        if (!point && !axis->named) continue;
        chart_sample(chart, measure == TIME ? time_sample(x, point, view)
                            : measure == THROUGHPUT
                                ? rate_sample(x, point, view)
                                : speedup_sample(x, point, group_yardstick(c, view->baseline), view));
    }
}

static void draw(const Chapter *chapter, const Slice *slice, const SizeAxis *axis, Measure measure) {
    static const char *const templates[] = {"time", "throughput", "speedup"};
    static const char *const captions[] = {
        TR("time against size. Lower is better; whiskers are confidence intervals."),
        TR("throughput against size. Higher is better; whiskers are confidence intervals."),
        TR("speed-up against size, where the baseline has a time. Above 1 is faster than the baseline."),
    };
    const View *view = slice->view;
    if (axis->groups.count < 2) return;
    Chart chart = slice_chart(chapter, slice, templates[measure],
                              stringf("%s%s", templates[measure], axis->named ? "-shapes" : "").text, "");
    label_axis(&chart, slice, axis);
    const char *speedup =
        view->end_to_end ? TR("Speed-up over %s with transfers, times") : TR("Speed-up over %s, times");
    chart.y_label = measure == TIME         ? time_axis(view)
                    : measure == THROUGHPUT ? rate_axis(view, slice->type)
                                            : stringf(tr(view->language, speedup), shortened(view->baseline, 16).text);
    const PointList variants = slice_variants(slice);
    for (size_t i = 0; i < variants.count; i++) {
        const RowPoint *track = main_track(axis, variants.items[i]->name);
        if (!track) continue;
        chart_series(&chart, point_label(track, view->language).text, style_of_variant(track->name));
        add_track(&chart, view, axis, track, measure);
    }
    free(variants.items);
    chart_finish(&chart, 2, chapter->document, tr(view->language, captions[measure]));
}

void chart_against_size(const Chapter *chapter, const Slice *slice, bool throughput_only) {
    const SizeAxis axis = main_axis(slice);
    for (Measure measure = TIME; measure <= SPEEDUP; measure++)
        if (measure == THROUGHPUT || !throughput_only) draw(chapter, slice, &axis, measure);
    if (!axis.named && !throughput_only) {
        const SizeAxis others = sizes_where(slice, false, true);
        draw(chapter, slice, &others, THROUGHPUT);
        free(others.groups.items);
    }
    free(axis.groups.items);
}

// A preset tries most settings at a size or two, which makes no line. Settings that the user named always do.
static void draw_settings(const Chapter *chapter, const Slice *slice, const SizeAxis *axis, const RowPoint *lead,
                          size_t number) {
    const View *view = slice->view;
    const bool blocks = lead->block.x, named = blocks ? view->filters->blocks.count : view->filters->threads.count;
    const size_t least = named ? 1 : track_length(axis, lead);
    Chart chart =
        slice_chart(chapter, slice, "time", stringf("time-%s", variant_slug(lead, number).text).text, lead->name);
    label_axis(&chart, slice, axis);
    chart.y_label = time_axis(view);
    const PointList tracks = tracks_of(axis, lead->name);
    for (size_t i = 0; i < tracks.count; i++) {
        if (track_length(axis, tracks.items[i]) < least) continue;
        chart_series(&chart, point_setting(tracks.items[i], view->language).text, style_numbered(chart.series.count));
        add_track(&chart, view, axis, tracks.items[i], TIME);
    }
    free(tracks.items);
    chart_finish(&chart, chart.series.count < 2 ? SIZE_MAX : chart.series.count + 1, chapter->document,
                 blocks ? tr(view->language, "time against size, one line per block.")
                        : tr(view->language, "time against size, one line per number of threads."));
}

void chart_settings_against_size(const Chapter *chapter, const Slice *slice) {
    const SizeAxis axis = main_axis(slice);
    const PointList variants = slice_variants(slice);
    for (size_t i = 0; i < variants.count; i++) {
        const RowPoint *lead = main_track(&axis, variants.items[i]->name);
        if (lead) draw_settings(chapter, slice, &axis, lead, i);
    }
    free(variants.items);
    free(axis.groups.items);
}
