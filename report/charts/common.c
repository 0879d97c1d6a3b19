// What the charts share: their names, titles, axes and samples.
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
    Chart chart = {template, .title = slice_title(slice)};
    chart.name =
        stringf("%s%s-%s", chapter->prefix.text, word_name(&op_words, slice->op), word_name(&type_words, slice->type));
    if (!slice_is_usual(slice)) {
        string_join(&chart.name, "-", slice->mode.cache ? word_name(&cache_words, slice->mode.cache) : "any");
        string_join(&chart.name, "-", slice->mode.memory ? word_name(&memory_words, slice->mode.memory) : "any");
    }
    string_join(&chart.name, "-", kind);
    string_join(&chart.title, ", ", detail);
    string_join(&chart.title, " — ", machine_title(slice->machine).text);
    return chart;
}

String variant_slug(const RowPoint *point, size_t number) {
    return point->step->name && !*point->row->params ? stringf("%s", point->step->name)
                                                     : stringf("kernel%zu", number + 1);
}

String size_detail(const SizeGroup *c, Language language) {
    return trf(language, "size %s", shape_text(c->problem.shape).text);
}

String time_axis(const View *view) {
    return stringf("%s",
                   view->end_to_end ? tr(view->language, "Time with transfers, ms") : tr(view->language, "Time, ms"));
}

String rate_axis(const View *view, Type type) {
    return stringf(view->end_to_end ? tr(view->language, "Throughput with transfers, %s")
                                    : tr(view->language, "Throughput, %s"),
                   rate_unit(view->language, type));
}

Sample time_sample(double x, const RowPoint *point, const View *view) {
    if (!point) return (Sample){x, NAN, NAN, NAN};
    const Timing time = point_measured_time(point, view);
    return (Sample){x, time.ms, time.low, time.high};
}

Sample rate_sample(double x, const RowPoint *point, const View *view) {
    const Sample time = time_sample(x, point, view);
    if (!point) return time;
    return (Sample){x, point_gflops(point, time.y), point_gflops(point, time.high), point_gflops(point, time.low)};
}

Sample speedup_sample(double x, const RowPoint *point, const RowPoint *baseline, const View *view) {
    const Sample own = time_sample(x, point, view), base = time_sample(x, baseline, view);
    if (point && baseline && point->row == baseline->row) return (Sample){x, 1, 1, 1};
    return (Sample){x, base.y / own.y, base.low / own.high, base.high / own.low};
}
