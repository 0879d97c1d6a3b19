// What the rows say, worked out and put into sentences.
#pragma once

#include "report/slice.h"

// How close a kernel comes to the ceiling that binds it.
typedef struct {
    double intensity; // the problem's operations per byte
    double ridge;     // the intensity above which this device is bound by arithmetic
    double gflops;    // the most that the device allows at this intensity
    double share;     // the kernel's part of that
} Roof;

// All but the intensity are NAN unless both ceilings were measured.
Roof roof_of(const Machine *machine, const RowPoint *point);

// The sizes at which the fastest GPU point, transfers included, beats a CPU point.
typedef struct {
    size_t compared, wins, ties;
    const Case *first, *last; // of those compared
    const Case *from;         // it wins here and at every larger size; or NULL
    const RowPoint *inexact;  // a GPU point among those compared that keeps fewer bits than its rival; or NULL
} Crossover;

// The rival is a variant, or NULL for the fastest on the CPU at each size.
Crossover crossover_of(const Slice *slice, const char *rival);

// The caller frees the lines.
Lines findings_of(const Slice *slice);
