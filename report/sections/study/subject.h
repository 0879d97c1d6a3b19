// What a study of one machine is about: one slice, and the few tracks of it that tell its story.
#pragma once

#include "report/model/slice.h"

typedef struct {
    Machine machine; // a copy, with the times of this view
    View view;       // its baseline is one that ran, if the usual one did not
    Slices slices;
    const Slice *whole;     // the slice with a user's kernels, or else with the most times; NULL if none has a time
    PointList tracks;       // at most STUDY_LINES: user kernels, and then the ladder
    Slice featured;         // `whole`, narrowed to those
    const RowPoint *lead;   // the user's fastest track, or else the fastest that is not a library
    size_t omitted_kernels; // user kernels for which there was no room
} Subject;

// Free it with subject_free.
Subject *subject_of(const Machine *machine, const View *view);
void subject_free(Subject *subject);

// The featured slice with one device's tracks alone. Free it with slice_free.
Slice subject_on_device(const Subject *subject, Device device);

// The largest size of `whole` at which a track has a time.
const SizeGroup *subject_largest(const Subject *subject, const RowPoint *track);

// The size of `whole` at which the tracks of the lead's device are set side by side.
const SizeGroup *subject_ladder_size(const Subject *subject);
