#pragma once

#include <time.h>

// Seconds on a wall clock that never jumps.
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline double ms_since(double seconds) { return 1e3 * (clock_seconds() - seconds); }
