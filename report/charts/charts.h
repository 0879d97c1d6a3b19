// The charts. Each function adds its figures to the document, or nothing if the rows cannot fill one.
#pragma once

#include "report/charts/chart.h"
#include "report/model/ranking.h"
#include "report/model/slice.h"

// Where a machine's figures go.
typedef struct {
    Document *document;
    String prefix; // starts their file names, where there are several machines
} Chapter;

// sizes.c
void chart_against_size(const Chapter *chapter, const Slice *slice, bool throughput_only);
void chart_settings_against_size(const Chapter *chapter, const Slice *slice);

// settings.c
void chart_blocks_and_threads(const Chapter *chapter, const Slice *slice);

// variants.c
void chart_ladder(const Chapter *chapter, const Slice *slice, const SizeGroup *c);
void chart_end_to_end(const Chapter *chapter, const Slice *slice);
void chart_error(const Chapter *chapter, const Slice *slice);

// roofline.c
void chart_roofline(const Chapter *chapter, const Slices *slices, Device device);

// machines.c
void chart_machines(Document *document, const Rankings *rankings, Device device);

// common.c: what they share.

// Its label and its GPU, since a chart is often shown without its report.
String machine_title(const Machine *machine);

// A chart named and titled after its slice. `kind` ends the name, and `detail` joins the title.
Chart slice_chart(const Chapter *chapter, const Slice *slice, const char *template, const char *kind,
                  const char *detail);

// A variant's part in a file name: a user's kernel goes by its number, since its name could be anything.
String variant_slug(const RowPoint *point, size_t number);

String size_detail(const SizeGroup *c, Language language); // "size 1024"
String time_axis(const View *view);
String rate_axis(const View *view, Type type);

// These take NULL, and give a gap for any point without a time.
Sample time_sample(double x, const RowPoint *point, const View *view);
Sample rate_sample(double x, const RowPoint *point, const View *view);
Sample speedup_sample(double x, const RowPoint *point, const RowPoint *baseline, const View *view);
