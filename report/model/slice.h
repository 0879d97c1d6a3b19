// A slice is the points of one machine, operation, type and mode: all that one chart or table may set side by side.
#pragma once

#include "report/model/fleet.h"

// One size of a slice.
typedef struct {
    Problem problem;
    PointList points;         // those that pass the filters, in point_order
    PointList yardsticks;     // all of them, since hiding the baseline's line should not take away the speed-ups
    const RowPoint *baseline; // the one of them that speed-ups divide by, if it has a time
    size_t place;             // among the sizes that were typed, from 1; or 0
} SizeGroup;

typedef LIST(const SizeGroup *) GroupList;

typedef struct {
    const Machine *machine;
    const View *view;
    Op op;
    Type type;
    Mode mode;                // {0} if it has no GPU points
    Mode usual_mode;          // that of the first slice of this operation and type
    bool leads;               // it is the first slice of its operation
    const RowPoint *baseline; // a point of the baseline's track, which is the same at every size; or NULL
    bool oblong;              // some size is not square
    LIST(SizeGroup) groups;   // from the least work to the most; never empty
} Slice;

typedef LIST(Slice) Slices;

Slices slices_of(const Machine *machine, const View *view);
void slices_free(Slices *slices);

// A track is a variant with one block or number of threads, and is named by any of its points. This is the slice with
// only the points of these tracks; it has no groups if there are none. Free it with slice_free.
Slice slice_narrowed(const Slice *slice, const PointList *tracks);
void slice_free(Slice *slice);

// The group of the same size as `like`, or NULL.
const SizeGroup *slice_group(const Slice *slice, const SizeGroup *like);

// Its groups from the least work to the most, or in the order in which `report` or else `run` was given the sizes.
// The caller frees the items.
GroupList slice_groups(const Slice *slice);
GroupList slice_groups_as_typed(const Slice *slice);

// Keeps at most `limit` of them, evenly spaced, with the first and the last.
void groups_thin(GroupList *groups, size_t limit);

// A point from each of a variant's tracks that has a time. The caller frees the items.
PointList groups_tracks(const GroupList *groups, const char *name);

// The number of groups in which a track has a time.
size_t groups_track_length(const GroupList *groups, const RowPoint *track);

// The track that stands for a variant throughout: that measured at the most sizes, of those the default, and then the
// fastest. NULL if it has no time.
const RowPoint *groups_main_track(const GroupList *groups, const char *name);

// 512, or 512x512x512 if the slice has other shapes too.
ShortText slice_problem_text(const Slice *slice, Problem problem);
static inline ShortText slice_size_text(const Slice *slice, const SizeGroup *group) {
    return slice_problem_text(slice, group->problem);
}

// What a size stands for, as in "m = n = k" or "m × n".
const char *size_notation(Op op, bool oblong);

// The baseline with its block, since a variant may be set against itself with another.
String slice_baseline_label(const Slice *slice);

RateKind slice_rate_kind(const Slice *slice);

bool slice_is_usual(const Slice *slice);

// Such as "gemm f32", followed by the mode unless that is the default.
String slice_title(const Slice *slice);

// The size that shows the most variants of a device, or of both for DEVICE_NONE; of several, the largest.
const SizeGroup *slice_focus(const Slice *slice, Device device);

// The largest size at which a device has a time, or NULL.
const SizeGroup *slice_largest(const Slice *slice, Device device);

// A point of the one track that has times on a device, or NULL if there are several or none.
const RowPoint *slice_only_track(const Slice *slice, Device device);

// The first point of each variant, in the order of the ladder. The caller frees the items.
PointList slice_variants(const Slice *slice);

// The main track of each variant that has one: user kernels, and then the ladder. The caller frees the items.
PointList slice_main_tracks(const Slice *slice);

// The fewest bits that any point with a time drops, on a device or on both.
int group_bits_dropped(const SizeGroup *group, Device device);

// Which points group_best looks at. What is left as 0 doesn't narrow the choice.
typedef struct {
    Device device;
    const char *name;       // only this variant, as RowPoint.name
    const char *other_than; // any variant but this
    bool no_libraries, user_kernels;
    bool with_transfers; // judged by the end-to-end time, whatever the view
} PointFilter;

// The fastest of those points, or NULL if none has a time. Unless it is named, a variant that is less exact than
// another is passed over.
const RowPoint *group_best(const SizeGroup *group, PointFilter filter);

// The point that stands for a variant, filtered out or not: the one with its default setting, or else its fastest.
// NULL if it has no time.
const RowPoint *group_yardstick(const SizeGroup *group, const char *variant);

// The same for the library that is the yardstick of a device.
const RowPoint *group_library(const SizeGroup *group, Device device);

// The same for each variant that passes the filters, in the order of the ladder. The caller frees the items.
PointList group_ladder(const SizeGroup *group);

static inline bool group_is_baseline(const SizeGroup *group, const RowPoint *point) {
    return point && group->baseline && point->row == group->baseline->row;
}

// The point on the same track as `like`, with a time or without; or NULL.
const RowPoint *group_on_track(const SizeGroup *group, const RowPoint *like);

// The same, but NULL unless it has a time.
const RowPoint *group_timed(const SizeGroup *group, const RowPoint *like);

// Every point of that variant with a time: a sweep of blocks or threads, if there are several. The caller frees it.
PointList group_settings(const SizeGroup *group, const char *name);

// The size at which a variant was tried with the most settings; of several, the largest. NULL if never with two.
const SizeGroup *slice_widest_sweep(const Slice *slice, const char *name);
