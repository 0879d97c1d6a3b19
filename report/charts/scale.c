#include "report/charts/scale.h"

#include <math.h>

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

void chart_scale_tics(Chart *chart, const Scale *scale) {
    enum { AXIS_CHARACTERS = 46 };
    const double *values = scale->items;
    const size_t count = scale->count;
    if (!count) return;
    const double character = log(values[count - 1] / values[0]) / AXIS_CHARACTERS;
    double free_from = -HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        const String text = stringf("%.0f", values[i]);
        const double half = character * (double)(text_width(text.text) + 1) / 2;
        if (log(values[i]) - half <= free_from) continue;
        labels_add(&chart->tics, values[i], text.text);
        free_from = log(values[i]) + half;
    }
}
