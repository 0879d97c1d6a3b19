// How close a kernel comes to the ceiling that binds it.
#pragma once

#include "report/model/fleet.h"

typedef struct {
    double intensity; // the problem's operations per byte
    double ridge;     // the intensity above which this device is bound by arithmetic
    double gflops;    // the most that the device allows at this intensity
    double share;     // the kernel's part of that
} RooflineBound;

// All but the intensity are NAN unless both ceilings were measured.
RooflineBound roofline_bound(const Machine *machine, const RowPoint *point);
