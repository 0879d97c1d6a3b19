// How close a kernel comes to the ceiling above it.
#pragma once

#include "report/model/fleet.h"

typedef struct {
    double intensity; // the problem's operations per byte
    double ridge;     // the intensity above which the arithmetic ceiling is the lower
    bool memory;      // the memory's ceiling is the lower
    double rate;      // the most that the device allows at this intensity
    double share;     // the kernel's part of that
    bool binds;       // the kernel is so near that the ceiling is what holds it back
} RooflineBound;

// `ridge`, `rate` and `share` are NAN unless the ceilings that the problem needs were measured.
RooflineBound roofline_bound(const Machine *machine, const RowPoint *point);
