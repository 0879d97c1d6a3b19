// The presets: which points a sweep measures where no filter says otherwise.
#pragma once

#include "core/filters.h"

// A cross of values, each axis spelled as its option is. Where one is NULL, that means every variant, the
// operation's default block, all the cores, a cold cache and pageable memory.
typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): in the order that reads best in a table
    Op op;
    const char *types;
    Device device; // narrows "every variant" to one device's
    const char *sizes;
    const char *variants, *blocks;
    bool thread_sweep; // 1, 2, 4 and so on, up to all the cores
    const char *caches, *memories;
    const char *without; // the names to leave out of "every variant"
} PresetLine;

#define BLOCK_VARIANTS "naive,constant,tiled,padded"

// How much of its usual sweep an operation gets.
typedef enum { EXTENT_QUICK, EXTENT_STANDARD, EXTENT_FULL } SweepExtent;

typedef struct {
    const char *name;
    double budget;                 // seconds of sampling for each point
    double max_time[DEVICE_COUNT]; // the defaults for --max-time
    const PresetLine *lines;
    size_t line_count;
    SweepExtent extent;
} Preset;

bool preset_find(const char *name, const Preset **preset, Error *error);
