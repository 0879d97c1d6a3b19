// A slice is the points of one machine, operation, type and mode: all that one chart or table may set side by side.
#pragma once

#include "report/model/fleet.h"

// One size of a slice.
typedef struct {
    Problem problem;
    PointList points;     // those that pass the filters, in point_order
    PointList yardsticks; // all of them, since hiding the baseline's line should not take away the speed-ups
} SizeGroup;

typedef struct {
    const Machine *machine;
    const View *view;
    Op op;
    Type type;
    Mode mode;              // {0} if it has no GPU points
    Mode usual_mode;        // that of the first slice of this operation and type
    bool leads;             // it is the first slice of its operation
    LIST(SizeGroup) groups; // from the least work to the most; never empty
} Slice;

typedef LIST(Slice) Slices;

Slices slices_of(const Machine *machine, const View *view);
void slices_free(Slices *slices);

bool slice_is_usual(const Slice *slice);

// Such as "gemm f32", followed by the mode unless that is the default.
String slice_title(const Slice *slice);

// The size that shows the most variants of a device, or of both for DEVICE_NONE; of several, the largest.
const SizeGroup *slice_focus(const Slice *slice, Device device);

// The largest size at which a device has a time, or NULL.
const SizeGroup *slice_largest(const Slice *slice, Device device);

// The first point of each variant, in the order of the ladder. The caller frees the items.
PointList slice_variants(const Slice *slice);

// The fewest bits that any point with a time drops, on a device or on both.
int group_bits_dropped(const SizeGroup *c, Device device);

// Which points group_best looks at. What is left as 0 doesn't narrow the choice.
typedef struct {
    Device device;
    const char *name;       // only this variant, as RowPoint.name
    const char *other_than; // any variant but this
    bool no_libraries;
    bool with_transfers; // judged by the end-to-end time, whatever the view
} PointFilter;

// The fastest of those points, or NULL if none has a time. Unless it is named, a variant that is less exact than
// another is passed over.
const RowPoint *group_best(const SizeGroup *c, PointFilter filter);

// The point that stands for a variant, filtered out or not: the one with its default setting, or else its fastest.
// NULL if it has no time.
const RowPoint *group_yardstick(const SizeGroup *c, const char *variant);

// The same for each variant that passes the filters, in the order of the ladder. The caller frees the items.
PointList group_ladder(const SizeGroup *c);

// The point on the same track as `like`, with a time or without; or NULL.
const RowPoint *group_on_track(const SizeGroup *c, const RowPoint *like);

// Every point of that variant with a time: a sweep of blocks or threads, if there are several. The caller frees it.
PointList group_settings(const SizeGroup *c, const char *name);

// The size at which a variant was tried with the most settings; of several, the largest. NULL if never with two.
const SizeGroup *slice_widest_sweep(const Slice *slice, const char *name);
