#include "report/charts/chart.h"

#include <math.h>
#include <string.h>

#include "report/output/assets.h"

enum { SERIES_LIMIT = 64, TITLE_WIDTH = 78, NAME_WIDTH = 36 };

static size_t count_values(const Series *series) {
    size_t count = 0;
    FOR_EACH (sample, &series->samples) count += !isnan(sample->y);
    return count;
}

static void drop_last_series(Chart *chart) { free(chart->series.items[--chart->series.count].samples.items); }

static void drop_if_empty(Chart *chart) {
    if (chart->series.count && !count_values(&chart->series.items[chart->series.count - 1])) drop_last_series(chart);
}

void chart_series(Chart *chart, const char *name, Style style) {
    drop_if_empty(chart);
    APPEND(&chart->series, (Series){shortened(name, NAME_WIDTH), style});
}

void chart_sample(Chart *chart, Sample sample) {
    APPEND(&chart->series.items[chart->series.count - 1].samples, sample);
}

void labels_add(Labels *labels, double at, const char *text) { APPEND(labels, (Label){at, shortened(text, 64)}); }

void chart_multiply(Chart *chart, double factor) {
    FOR_EACH (series, &chart->series)
        FOR_EACH (s, &series->samples) *s = (Sample){s->x, s->y * factor, s->low * factor, s->high * factor};
    FOR_EACH (mark, &chart->marks) mark->at *= factor;
}

Sample chart_extent(const Chart *chart) {
    Sample extent = {.low = NAN, .high = NAN};
    FOR_EACH (series, &chart->series)
        FOR_EACH (sample, &series->samples) {
            extent.low = fmin(extent.low, sample->y);
            extent.high = fmax(extent.high, sample->y);
        }
    return extent;
}

// Gnuplot runs `commands` even inside quotes and expands @macros, but it does both before it reads octal escapes.
// An escape that starts with 0 takes four digits. A tic's label is also a format.
static void put_string(FILE *script, const char *text, bool is_format) {
    fputc('"', script);
    for (; *text; text++) {
        if (strchr("`@\"\\", *text) || (unsigned char)*text < ' ')
            fprintf(script, "\\%s%03o", *text < 0100 ? "0" : "", (unsigned)*text);
        else
            fputc(*text, script);
        if (is_format && *text == '%') fputc('%', script);
    }
    fputc('"', script);
}

static void put_text(FILE *script, const char *variable, const char *text) {
    fprintf(script, "%s = ", variable);
    put_string(script, text, false);
    fputc('\n', script);
}

static void put_labels(FILE *script, const char *kind, const Labels *labels, bool are_formats) {
    size_t width = 0;
    FOR_EACH (label, labels) width = wider(width, label->text.text);
    fprintf(script, "\n%ss = %zu; %s_width = %zu\n", kind, labels->count, kind, width);
    if (labels->count) fprintf(script, "array %s_at[%ss]; array %s[%ss]\n", kind, kind, kind, kind);
    for (size_t i = 0; i < labels->count; i++) {
        fprintf(script, "%s_at[%zu] = %.9g; %s[%zu] = ", kind, i + 1, labels->items[i].at, kind, i + 1);
        put_string(script, labels->items[i].text.text, are_formats);
        fputc('\n', script);
    }
}

static void put_series(FILE *script, const Chart *chart) {
    size_t width = 0;
    for (size_t i = 0; i < chart->series.count; i++) width = wider(width, chart->series.items[i].name.text);
    fprintf(script, "\nseries = %zu; name_width = %zu\narray name[series]\n", chart->series.count, width);
    for (size_t i = 0; i < chart->series.count; i++) {
        const Series *series = &chart->series.items[i];
        put_text(script, stringf("name[%zu]", i + 1).text, series->name.text);
        fprintf(script, "set style line %zu linecolor rgb '#%06x' pointtype %d dashtype %d linewidth %s\n", i + 1,
                series->style.colour, series->style.marker, series->style.dash, series->style.bold ? "3.4" : "1.6");
    }
}

static char *script_of(const Chart *chart, const char *name, Language language) {
    TextBuffer buffer;
    FILE *script = text_open(&buffer);
    fprintf(script, tr(language, "# To draw this chart again, run `gnuplot %s.gp` in this folder.\n"), name);
    fputs("reset\nset encoding utf8\n", script);
    put_text(script, "chart", name);
    put_text(script, "heading", shortened(chart->title.text, TITLE_WIDTH).text);
    put_text(script, "x_label", chart->x_label.text);
    put_text(script, "y_label", chart->y_label.text);
    put_text(script, "decimal_mark", language == LANGUAGE_RU ? "," : ".");
    fprintf(script, "low = %d; categories = %d; linear = %d; slanted = %d\n", chart->low, chart->categories,
            chart->linear, chart->slanted);
    put_series(script, chart);
    put_labels(script, "tic", &chart->tics, true);
    put_labels(script, "note", &chart->notes, false);
    put_labels(script, "mark", &chart->marks, false);
    fprintf(script, "\n%s", asset_text("plots/%s.gp", chart->template));
    return text_close(&buffer);
}

// One empty line breaks a line, and two begin the next series.
static char *data_of(const Chart *chart) {
    TextBuffer buffer;
    FILE *data = text_open(&buffer);
    String y_label = chart->y_label;
    for (char *at = y_label.text; (at = strchr(at, '\n'));) *at = ' ';
    fprintf(data, "# %s\n# x: %s\n# y: %s\n# x y low high\n", chart->title.text, chart->x_label.text, y_label.text);
    for (size_t i = 0; i < chart->series.count; i++) {
        const Series *series = &chart->series.items[i];
        fprintf(data, "%s# %s\n", i ? "\n\n" : "", series->name.text);
        bool begun = false, gap = false;
        FOR_EACH (s, &series->samples) {
            if (!isnan(s->y))
                fprintf(data, "%s%.9g %.6g %.6g %.6g\n", begun && gap ? "\n" : "", s->x, s->y, s->low, s->high);
            gap = isnan(s->y);
            begun = begun || !gap;
        }
    }
    return text_close(&buffer);
}

static Figure figure_of(const Chart *chart, const char *name, Language language) {
    return (Figure){new_string("%s", name), script_of(chart, name, language), data_of(chart)};
}

void chart_finish(Chart *chart, size_t least, Document *document, const char *caption) {
    drop_if_empty(chart);
    const size_t wanted = chart->series.count;
    while (chart->series.count > SERIES_LIMIT) drop_last_series(chart);
    size_t values = 0;
    FOR_EACH (series, &chart->series) values += count_values(series);
    if (values && values >= least) {
        const String cut = trf(document->language, " Only the first %d of %zu are drawn; filters choose others.",
                               SERIES_LIMIT, wanted);
        char *text = new_string("%s: %s%s", *chart->subject.text ? chart->subject.text : chart->title.text, caption,
                                wanted > SERIES_LIMIT ? cut.text : "");
        document_figure(document, values >= chart->least_shown ? text : NULL,
                        figure_of(chart, chart->name.text, document->language));
        if (*chart->alias.text)
            document_figure(document, NULL, figure_of(chart, chart->alias.text, document->language));
        free(text);
    }
    while (chart->series.count) drop_last_series(chart);
    free(chart->series.items);
    free(chart->tics.items);
    free(chart->notes.items);
    free(chart->marks.items);
}
