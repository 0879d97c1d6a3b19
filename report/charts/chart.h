// One chart on its way to a gnuplot script and a data file. The script is a few variables, which hold all that is
// particular to this chart, followed by one of the templates in plots/.
#pragma once

#include "report/model/style.h"
#include "report/output/document.h"

// `low` and `high` bound `y`. A sample whose y is NAN breaks its line.
typedef struct {
    double x, y, low, high;
} Sample;

typedef struct {
    String name;
    Style style;
    LIST(Sample) samples;
} Series;

// A text at a place on an axis.
typedef struct {
    double at;
    String text;
} Label;

typedef LIST(Label) Labels;

// Start it with its template, and whichever of the texts apply.
typedef struct {
    const char *template; // plots/TEMPLATE.gp
    String name;          // of its files; never from a results file, so it is safe in a path
    String title, x_label, y_label;
    String alias;       // a second name to file it under, or ""
    String subject;     // starts its caption, if the title is not to
    size_t least_shown; // with fewer values it says nothing, and is filed but put on no page
    bool low;           // drawn flatter, for a page that it shares
    bool categories;    // the x axis is a row of names, and not a scale
    bool linear;        // that scale is not logarithmic
    bool slanted;       // and its labels would touch if they lay flat
    LIST(Series) series;
    Labels tics;  // along the x axis
    Labels notes; // the template says where these go
    Labels marks; // levels to draw a line at, such as a ceiling
} Chart;

// Begins a series. One that gets no value is dropped.
void chart_series(Chart *chart, const char *name, Style style);

// Adds to the series begun last.
void chart_sample(Chart *chart, Sample sample);

void labels_add(Labels *labels, double at, const char *text);

// For a change of unit: multiplies every value and mark.
void chart_multiply(Chart *chart, double factor);

// The least and the greatest value.
Sample chart_extent(const Chart *chart);

// Adds the chart to the document as a figure, if it has at least `least` values, and frees it.
void chart_finish(Chart *chart, size_t least, Document *document, const char *caption);
