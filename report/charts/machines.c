// Machines side by side.
#include <string.h>

#include "report/charts/charts.h"
#include "report/charts/scale.h"

enum { LINE_LIMIT = STUDY_LINES };

static Style style_of_machine(const Fleet *fleet, const Machine *machine) {
    return style_numbered(fleet->machines.count <= LINE_LIMIT ? (size_t)(machine - fleet->machines.items) : 0);
}

void chart_machine_bars(const Chapter *chapter, const Rankings *rankings, const Ranking *ranking) {
    const Fleet *fleet = rankings->fleet;
    const Language language = fleet->view.language;
    const size_t limit = chapter->brief ? 12 : 60;
    const char *what = ranking->op ? word_name(&op_words, ranking->op) : tr(language, "score");
    Chart chart = {"machines",
                   stringf("%smachines-%s-%s", chapter->prefix.text, word_name(&device_words, ranking->device),
                           ranking->op ? what : "score"),
                   stringf("%s, %s", device_name(ranking->device), what),
                   .y_label =
                       trf(language, "Geometric mean of throughput, %s", rate_unit(language, ranking->rate_kind))};
    const size_t count = ranking->standings.count;
    for (size_t i = 0; i < count; i++) {
        if (i >= limit / 2 && i + limit / 2 < count) continue;
        const Standing *standing = &ranking->standings.items[i];
        const double work = standing->rate * standing->time.ms, place = (double)chart.series.count + 1;
        chart_series(&chart, stringf("%zu. %s", standing->place, standing->machine->label.text).text,
                     style_of_machine(fleet, standing->machine));
        chart_sample(&chart, (Sample){place, standing->rate, work / standing->time.high, work / standing->time.low});
        labels_add(&chart.notes, place, number_text(language, standing->rate).text);
    }
    String caption = stringf("%s", tr(language, "the machines side by side. Those that tie share a place."));
    if (count > limit)
        string_join(&caption, " ", trf(language, "The first and the last %zu are drawn.", limit / 2).text);
    chart_finish(&chart, 2, chapter->document, caption.text);
}

bool chart_machine_lines(const Chapter *chapter, const Rankings *rankings, const Ranking *ranking) {
    if (rankings->fleet->machines.count > LINE_LIMIT || !score_variant(ranking->device, ranking->op)) return false;
    Document *document = chapter->document;
    const View *view = &rankings->fleet->view;
    const char *op = word_name(&op_words, ranking->op), *variant = score_variant(ranking->device, ranking->op);
    Chart chart = {
        "throughput",
        stringf("%smachines-%s-%s-throughput", chapter->prefix.text, word_name(&device_words, ranking->device), op),
        stringf("%s, %s f32, %s", device_name(ranking->device), op, variant),
        trf(view->language, "Size (%s), elements", "n"), .low = chapter->brief};
    Scale sizes = {0};
    FOR_EACH (standing, &ranking->standings) {
        const Machine *machine = standing->machine;
        chart_series(&chart, machine->label.text, style_of_machine(rankings->fleet, machine));
        FOR_EACH (point, &machine->shown) {
            if (point->problem.op != ranking->op || point->problem.type != TYPE_F32 ||
                strcmp(point->name, variant) != 0 || !point_is_default(point) ||
                !point_in_mode(point, rankings->mode) || !problem_is_square(point->problem))
                continue;
            chart_sample(&chart, rate_sample(point->row->n, point, view));
            if (point_is_timed(point)) scale_add(&sizes, point->row->n);
        }
    }
    chart_rate_axis(&chart, chapter, view, ranking->rate_kind);
    chart_scale_tics(&chart, &sizes);
    free(sizes.items);
    const size_t before = document->figures;
    chart_finish(&chart, ranking->standings.count + 1, document,
                 tr(view->language, "throughput against size, one line per machine."));
    return document->figures > before;
}

void chart_machines(const Chapter *chapter, const Rankings *rankings, Device device) {
    const Ranking *score = &rankings->of[device][OP_NONE];
    chart_machine_bars(chapter, rankings, score);
    for (const Ranking *ranking = score + OP_GEMM; ranking < score + OP_COUNT; ranking++) {
        if (ranking->standings.count < 2) continue;
        const bool lines = chart_machine_lines(chapter, rankings, ranking);
        if (!lines && (device == DEVICE_GPU || score->standings.count < 2))
            chart_machine_bars(chapter, rankings, ranking);
    }
}
