// What the charts share: their names, titles, axes and samples.
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "report/charts/charts.h"

String machine_title(const Machine *machine) {
    String title = machine->label;
    const char *gpu = machine_has_times(machine, DEVICE_GPU) ? machine->about[DEVICE_GPU]->gpu : "";
    if (!strstr(title.text, gpu)) string_join(&title, ", ", gpu);
    return title;
}

Chart slice_chart(const Chapter *chapter, const Slice *slice, const char *template, const char *kind,
                  const char *detail) {
    Chart chart = {template, .title = slice_title(slice), .low = chapter->brief};
    chart.name =
        stringf("%s%s-%s", chapter->prefix.text, word_name(&op_words, slice->op), word_name(&type_words, slice->type));
    if (!slice_is_usual(slice)) {
        string_join(&chart.name, "-", slice->mode.cache ? word_name(&cache_words, slice->mode.cache) : "any");
        string_join(&chart.name, "-", slice->mode.memory ? word_name(&memory_words, slice->mode.memory) : "any");
    }
    string_join(&chart.name, "-", kind);
    string_join(&chart.title, ", ", detail);
    if (chapter->brief && !slice->machine->borrowed) chart.subject = chart.title;
    string_join(&chart.title, " — ", machine_title(slice->machine).text);
    return chart;
}

// Letters of any alphabet and digits, with a hyphen for each run of anything else.
static String file_safe(const char *name) {
    enum { WIDTH = 40 };
    String safe = shortened(name, WIDTH);
    char *out = safe.text;
    for (const char *at = safe.text; *at; at++)
        if (isalnum((unsigned char)*at) || *at == '_' || *at & 0x80)
            *out++ = *at;
        else if (out > safe.text && out[-1] != '-')
            *out++ = '-';
    out[out > safe.text && out[-1] == '-' ? -1 : 0] = '\0';
    return safe;
}

Chart variant_chart(const Chapter *chapter, const Slice *slice, const char *template, const char *kind,
                    const RowPoint *variant, const char *name) {
    Chart chart = slice_chart(chapter, slice, template, kind, name);
    if (variant->step->name && !*variant->row->params) {
        string_join(&chart.name, "-", variant->step->name);
        return chart;
    }
    const PointList variants = slice_variants(slice);
    size_t number = 0;
    while (variants.items[number]->name != variant->name) number++;
    free(variants.items);
    const String own = file_safe(name);
    if (*own.text && !chapter->brief) chart.alias = stringf("%s-%s", chart.name.text, own.text);
    string_join(&chart.name, "-", stringf("kernel%zu", number + 1).text);
    return chart;
}

String size_detail(const Slice *slice, const SizeGroup *group) {
    return trf(slice->view->language, "size %s", slice_size_text(slice, group).text);
}

static String time_axis(const View *view, const char *unit) {
    return stringf(view->end_to_end ? tr(view->language, "Time with transfers, %s") : tr(view->language, "Time, %s"),
                   unit);
}

String rate_axis(const View *view, const char *unit) {
    return stringf(view->end_to_end ? tr(view->language, "Throughput with transfers, %s")
                                    : tr(view->language, "Throughput, %s"),
                   unit);
}

void chart_time_axis(Chart *chart, const Chapter *chapter, const View *view) {
    const bool short_times = chapter->brief && chart_extent(chart).high < 1;
    if (short_times) chart_multiply(chart, 1e3);
    chart->y_label = time_axis(view, short_times ? tr(view->language, "µs") : tr(view->language, "ms"));
}

void chart_rate_axis(Chart *chart, const Chapter *chapter, const View *view, RateKind kind) {
    const Sample extent = chart_extent(chart);
    const char *large =
        chapter->brief && extent.low >= 100 && extent.high >= 1000 ? rate_large_unit(view->language, kind) : NULL;
    if (large) chart_multiply(chart, 1e-3);
    chart->y_label = rate_axis(view, large ? large : rate_unit(view->language, kind));
}

Sample time_sample(double x, const RowPoint *point, const View *view) {
    if (!point) return (Sample){x, NAN, NAN, NAN};
    const Timing time = point_measured_time(point, view);
    return (Sample){x, time.ms, time.low, time.high};
}

Sample rate_sample(double x, const RowPoint *point, const View *view) {
    const Sample time = time_sample(x, point, view);
    if (!point) return time;
    return (Sample){x, problem_rate(point->problem, time.y), problem_rate(point->problem, time.high),
                    problem_rate(point->problem, time.low)};
}

Sample speedup_sample(double x, const RowPoint *point, const RowPoint *baseline, const View *view) {
    const Sample own = time_sample(x, point, view), base = time_sample(x, baseline, view);
    if (point && baseline && point->row == baseline->row) return (Sample){x, 1, 1, 1};
    return (Sample){x, base.y / own.y, base.low / own.high, base.high / own.low};
}
