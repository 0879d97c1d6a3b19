// The charts. Each function adds its figures to the document, or nothing if the rows cannot fill one.
#pragma once

#include "report/charts/chart.h"
#include "report/model/ranking.h"
#include "report/model/slice.h"

// The most lines that a chart of the study has.
enum { STUDY_LINES = 8 };

// Where a machine's figures go.
typedef struct {
    Document *document;
    String prefix; // starts their file names: for the study, and where there are several machines
    bool brief;    // they are for the study, and not for its appendix
} Chapter;

typedef enum { MEASURE_TIME, MEASURE_THROUGHPUT, MEASURE_SPEEDUP } Measure;

// sizes.c. With a device, only its variants are drawn.
void chart_against_size(const Chapter *chapter, const Slice *slice, Measure measure, Device device);
void chart_shapes(const Chapter *chapter, const Slice *slice);
void chart_settings_against_size(const Chapter *chapter, const Slice *slice, const RowPoint *variant);

// A GPU track with transfers and without, and the fastest CPU point at each size, which is called `cpu`.
void chart_transfers(const Chapter *chapter, const Slice *slice, const RowPoint *track, const char *cpu);

// settings.c. `variant` is a point of it. The map returns whether the blocks made a grid.
bool chart_block_map(const Chapter *chapter, const Slice *slice, const RowPoint *variant);
void chart_block_lines(const Chapter *chapter, const Slice *slice, const RowPoint *variant);
void chart_defines(const Chapter *chapter, const Slice *slice, const RowPoint *variant);
void chart_scaling(const Chapter *chapter, const Slice *slice, const PointList *variants);

// variants.c
void chart_ladder(const Chapter *chapter, const Slice *slice, const SizeGroup *group);
void chart_end_to_end(const Chapter *chapter, const Slice *slice);
void chart_error(const Chapter *chapter, const Slice *slice);

// roofline.c
void chart_roofline(const Chapter *chapter, const Slices *slices, Device device);

// machines.c: one ranking as bars; an operation as lines, which returns whether they were worth drawing; and all.
void chart_machine_bars(const Chapter *chapter, const Rankings *rankings, const Ranking *ranking);
bool chart_machine_lines(const Chapter *chapter, const Rankings *rankings, const Ranking *ranking);
void chart_machines(const Chapter *chapter, const Rankings *rankings, Device device);

// common.c: what they share.

// Its label and its GPU, since a chart is often shown without its report.
String machine_title(const Machine *machine);

// A chart named and titled after its slice. `kind` ends the name, and `detail` joins the title.
Chart slice_chart(const Chapter *chapter, const Slice *slice, const char *template, const char *kind,
                  const char *detail);

// The same for one variant, which ends the name. A user's kernel goes by its number, since its name could be anything,
// and is filed under what is safe of `name` too.
Chart variant_chart(const Chapter *chapter, const Slice *slice, const char *template, const char *kind,
                    const RowPoint *variant, const char *name);

String size_detail(const Slice *slice, const SizeGroup *group); // "size 1024"
String rate_axis(const View *view, const char *unit);

// These label the y axis once the samples are in. In the study they change to µs or TFLOP/s if those read better.
void chart_time_axis(Chart *chart, const Chapter *chapter, const View *view);
void chart_rate_axis(Chart *chart, const Chapter *chapter, const View *view, RateKind kind);

// These take NULL, and give a gap for any point without a time.
Sample time_sample(double x, const RowPoint *point, const View *view);
Sample rate_sample(double x, const RowPoint *point, const View *view);
Sample speedup_sample(double x, const RowPoint *point, const RowPoint *baseline, const View *view);
