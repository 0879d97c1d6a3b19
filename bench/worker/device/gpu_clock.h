// Keeps one point's load from changing the clock that the next one gets.
//
// Heavy work on the tensor cores pulls a card's true clock down, by up to a sixth on an H100, though NVML goes on
// reporting the usual one. The card makes up for it, and for a few tenths of a second afterwards other work runs up to
// 3% too fast or too slow. So the clock is counted over each load, and a load that pulled it down is followed by a
// rest.
#pragma once

#include "kernels/common/instruments.h"

// Start it as {0}.
typedef struct {
    volatile ClockReading *latest; // host memory that a kernel writes to
    ClockReading begun;
    double rest_ends; // when the rest is over, by clock_seconds()
} GpuClock;

bool gpu_clock_open(GpuClock *clock, Error *error);
bool gpu_clock_begin_load(GpuClock *clock, const Job *job, Error *error);
bool gpu_clock_end_load(GpuClock *clock, const Job *job, Error *error);
void gpu_clock_rest(const GpuClock *clock);
void gpu_clock_close(GpuClock *clock);

// In MHz, or 0 if a reading is missing.
static inline double clock_rate(ClockReading from, ClockReading to) {
    if (from.nanoseconds == 0 || to.nanoseconds <= from.nanoseconds) return 0;
    return 1e3 * (double)(to.cycles - from.cycles) / (double)(to.nanoseconds - from.nanoseconds);
}

// Whether the clock ran slower from `begun` to `ended` than it did from then to `later`, with nothing to do.
static inline bool clock_sagged(ClockReading begun, ClockReading ended, ClockReading later) {
    const double loaded = clock_rate(begun, ended);
    return loaded > 0 && loaded < 0.98 * clock_rate(ended, later);
}
