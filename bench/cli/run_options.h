// The options of `gemmlab run`: from arguments to settings, and to and from the `sweep` column.
#pragma once

#include "bench/cli/options.h"
#include "bench/cli/study_options.h"
#include "bench/sweep/settings.h"

typedef enum {
    // These say what is measured, and are recorded with the filters so that --resume can repeat them.
    RUN_PRESET,
    RUN_DEVICE,
    RUN_SEED,
    RUN_MAX_TIME,
    RUN_TIMEOUT,
    RUN_ENERGY,
    RUN_ONCE,
    RUN_COUNTERS,
    RUN_RECORDED_COUNT,
    // These say where it goes.
    RUN_OUT = RUN_RECORDED_COUNT,
    RUN_RESUME,
    RUN_REPORT,
    RUN_STUDY,
    RUN_SAMPLES = RUN_STUDY + STUDY_OPTION_COUNT,
    RUN_DRY_RUN,
    // It is recorded too, each time that it is given, with the KERNEL options that `run` borrows.
    RUN_KERNEL,
    RUN_OPTION_COUNT
} RunOption;

extern const Option run_options[RUN_OPTION_COUNT];

// The settings point into the arguments. Free their kernels whether or not this succeeds.
bool run_settings(const Arguments *arguments, Settings *settings, Error *error);

// Whether any recorded option or filter was given.
bool run_names_sweep(const Arguments *arguments);

// `text` with the option added as a shell would read it, unless its value is NULL. It takes `text` over.
char *run_add_option(char *text, const Option *option, const char *value);

// The recorded options as a command line, always in the same order. The caller frees it.
char *run_sweep_text(const Arguments *arguments);

// The reverse. The arguments point into `text`, which is cut into words.
bool run_sweep_parse(const Syntax *syntax, char *text, Arguments *arguments, Error *error);
