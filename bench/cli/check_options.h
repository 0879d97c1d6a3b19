// The options that `check` and `explain` share, besides the KERNEL options.
#pragma once

#include "bench/sweep/journal.h"
#include "bench/user/context.h"

typedef struct {
    int gpu;
    SimulatorUse use;
} DeviceChoice;

// --device, whose text may be NULL.
bool device_choice_read(const char *text, DeviceChoice *choice, Error *error);

// --argv and --no-main.
bool main_options_check(bool has_argv, bool has_no_main, Error *error);

// --out.
bool table_create(Journal *table, const char *path, Error *error);
