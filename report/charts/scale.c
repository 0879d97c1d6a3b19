#include "report/charts/scale.h"

#include <math.h>
#include <string.h>

size_t scale_index(const Scale *scale, double value) {
    size_t index = 0;
    while (index < scale->count && scale->items[index] < value) index++;
    return index;
}

void scale_add(Scale *scale, double value) {
    const size_t index = scale_index(scale, value);
    if (index < scale->count && scale->items[index] == value) return;
    APPEND(scale, value);
    for (size_t i = scale->count - 1; i > index; i--) scale->items[i] = scale->items[i - 1];
    scale->items[index] = value;
}

// The width of the axis, and that of a slanted label, in characters.
static const double AXIS_WIDTH = 52, SLANTED_WIDTH = 2.2;

// In characters from the start of the axis.
static double position(const Scale *scale, double value, bool linear) {
    const double first = scale->items[0], last = scale->items[scale->count - 1];
    return AXIS_WIDTH * (linear ? (value - first) / (last - first) : log(value / first) / log(last / first));
}

// The sum of the squares of the gaps is least when they are equal.
static double unevenness(const Scale *scale, bool linear) {
    double sum = 0;
    for (size_t i = 1; i < scale->count; i++)
        sum += pow(position(scale, scale->items[i], linear) - position(scale, scale->items[i - 1], linear), 2);
    return sum;
}

bool scale_is_linear(const Scale *scale) {
    return scale->count > 2 && unevenness(scale, true) < unevenness(scale, false);
}

// A label for every `stride`-th number. Two that nearly coincide, as 1000 and 1024 do, share one of two lines.
static Labels labels_at(const Scale *scale, size_t stride, bool linear) {
    Labels labels = {0};
    for (size_t i = 0; i < scale->count; i += stride) {
        const double *at = &scale->items[i];
        const bool pair =
            stride == 1 && i + 1 < scale->count && position(scale, at[1], linear) - position(scale, at[0], linear) < 1;
        labels_add(&labels, at[0], stringf(pair ? "%.0f\n%.0f" : "%.0f", at[0], at[pair]).text);
        i += pair;
    }
    return labels;
}

static double label_width(const Label *label, bool slanted) {
    if (!slanted) return (double)text_width(label->text.text) + 1;
    return strchr(label->text.text, '\n') ? 3 * SLANTED_WIDTH : SLANTED_WIDTH;
}

static bool labels_fit(const Labels *labels, const Scale *scale, bool linear, bool slanted) {
    for (const Label *label = labels->items + 1; label < labels->items + labels->count; label++)
        if (position(scale, label->at, linear) - position(scale, label[-1].at, linear) <
            (label_width(label, slanted) + label_width(label - 1, slanted)) / 2)
            return false;
    return true;
}

void chart_scale_tics(Chart *chart, const Scale *scale) {
    for (size_t stride = 1; stride <= scale->count; stride++) {
        const Labels labels = labels_at(scale, stride, chart->linear);
        chart->slanted = !labels_fit(&labels, scale, chart->linear, false);
        if (labels_fit(&labels, scale, chart->linear, chart->slanted)) {
            chart->tics = labels;
            return;
        }
        free(labels.items);
    }
}
