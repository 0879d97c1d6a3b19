#include "bench/cli/run_options.h"

#include <string.h>

#include "bench/cli/kernel_options.h"
#include "core/command_line.h"

const Option run_options[RUN_OPTION_COUNT] = {
    [RUN_PRESET] = {"preset", "NAME", TR("quick, standard (the default) or full; a filter replaces one of its axes")},
    [RUN_DEVICE] = {"device", "N|all|none", TR("the GPU to measure; by default, the first")},
    [RUN_SEED] = {"seed", "N", TR("the seed of the random inputs; by default, 1")},
    [RUN_MAX_TIME] = {"max-time", "SECONDS", TR("skip a point if one launch is predicted to take longer")},
    [RUN_TIMEOUT] = {"timeout", "SECONDS", TR("stop a launch that takes longer")},
    [RUN_ENERGY] = {"energy", NULL, TR("measure joules per launch; adds over a second to each GPU point")},
    [RUN_ONCE] = {"once", NULL, TR("launch each point once, in an NVTX range, for a profiler")},
    [RUN_COUNTERS] = {"counters", NULL,
                      TR("add Nsight Compute's figures to each GPU row, from a launch that is not timed")},
    [RUN_KERNEL] = {"kernel", "FILE",
                    TR("race your own .cu, .c, .cpp or .py file too; may be repeated, each with the options below")},
    [RUN_OUT] = {"out", "FILE", TR("the CSV file to create; by default, results/HOST-TIMESTAMP.csv")},
    [RUN_RESUME] = {"resume", "FILE", TR("finish the sweep of this CSV file")},
    [RUN_REPORT] = {"report", "DIR", TR("write the charts and the report into this folder")},
    STUDY_OPTIONS(RUN_STUDY),
    [RUN_SAMPLES] = {"samples", "FILE", TR("write every raw timing to this CSV file")},
    [RUN_DRY_RUN] = {"dry-run", NULL, TR("list the points, and measure nothing")},
};

static const char *preset_name(const Arguments *arguments) {
    return arguments->values[RUN_PRESET] ? arguments->values[RUN_PRESET] : "standard";
}

static bool parse_device(const char *text, Settings *settings, Error *error) {
    uint64_t index = 0;
    if (!text) return true;
    if (strcmp(text, "all") == 0 || strcmp(text, "none") == 0) {
        settings->gpus = strcmp(text, "all") == 0 ? GPUS_ALL : GPUS_NONE;
        return true;
    }
    if (!parse_whole(text, MAX_GPUS - 1, &index))
        return fail(error, EXIT_USAGE, "--device takes a GPU's number from 0 to %d, all or none, not '%s'",
                    MAX_GPUS - 1, text);
    settings->gpus = GPUS_ONE;
    settings->gpu = (int)index;
    return true;
}

static bool parse_seed(const char *text, Settings *settings, Error *error) {
    uint64_t seed = 1;
    if (text && !parse_whole(text, UINT32_MAX, &seed))
        return fail(error, EXIT_USAGE, "--seed takes a whole number from 0 to %u, not '%s'", UINT32_MAX, text);
    settings->method.seed = (uint32_t)seed;
    return true;
}

// Leaves `seconds` as it is if the option was not given.
static bool read_seconds(const Arguments *arguments, RunOption option, double *seconds, Error *error) {
    return !arguments->values[option] ||
           parse_seconds(run_options[option].name, arguments->values[option], seconds, error);
}

bool run_settings(const Arguments *arguments, Settings *settings, Error *error) {
    const char *const *values = arguments->values;
    *settings = (Settings){.filters = &arguments->filters, .counters = values[RUN_COUNTERS]};
    if (!preset_find(preset_name(arguments), &settings->preset, error)) return false;
    settings->method =
        (Method){.budget = settings->preset->budget, .once = values[RUN_ONCE], .energy = values[RUN_ENERGY]};
    for (Device device = DEVICE_CPU; device < DEVICE_COUNT; device++) {
        double *max_time = &settings->max_time[device];
        *max_time = arguments->filters.sizes.count ? (double)INFINITY : settings->preset->max_time[device];
        if (!read_seconds(arguments, RUN_MAX_TIME, max_time, error)) return false;
    }
    if (values[RUN_ONCE] && values[RUN_ENERGY])
        return fail(error, EXIT_USAGE, "--%s and --%s cannot go together: drop one", "once", "energy");
    if (values[RUN_OUT] && values[RUN_RESUME])
        return fail(error, EXIT_USAGE, "--%s and --%s cannot go together: drop one", "out", "resume");
    return parse_device(values[RUN_DEVICE], settings, error) && parse_seed(values[RUN_SEED], settings, error) &&
           read_seconds(arguments, RUN_TIMEOUT, &settings->timeout, error) &&
           kernel_files_read(arguments, RUN_OPTION_COUNT, RUN_KERNEL, &settings->kernels, error);
}

bool run_names_sweep(const Arguments *arguments) {
    bool named = arguments->values[RUN_KERNEL];
    for (int option = 0; option < RUN_RECORDED_COUNT; option++) named = named || arguments->values[option];
    for (int axis = 0; axis < AXIS_COUNT; axis++) named = named || arguments->filters.typed[axis];
    return named;
}

// The value goes in unquoted, as existing files have it: --resume compares their `sweep` with this text.
static char *add_option(char *text, const char *name, const char *value) {
    if (!value) return text;
    char *longer = new_string("%s --%s%s%s", text, name, *value ? " " : "", value);
    free(text);
    return longer;
}

char *run_add_option(char *text, const Option *option, const char *value) {
    if (!value) return text;
    char *word = shell_word(value), *longer = add_option(text, option->name, option->value ? word : "");
    free(word);
    return longer;
}

char *run_sweep_text(const Arguments *arguments) {
    char *text = new_string("run --preset %s", preset_name(arguments));
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        text = add_option(text, axis_name(axis), arguments->filters.typed[axis]);
    for (int option = RUN_PRESET + 1; option < RUN_RECORDED_COUNT; option++)
        text = add_option(text, run_options[option].name, arguments->values[option]);
    FOR_EACH (given, &arguments->given) {
        if (given->option != RUN_KERNEL && given->option < RUN_OPTION_COUNT) continue;
        const Option *option =
            given->option == RUN_KERNEL ? &run_options[RUN_KERNEL] : &kernel_options[given->option - RUN_OPTION_COUNT];
        text = run_add_option(text, option, given->value);
    }
    return text;
}

bool run_sweep_parse(const Syntax *syntax, char *text, Arguments *arguments, Error *error) {
    LIST(char *) words = {0};
    for (char *word; (word = shell_next_word(&text));) APPEND(&words, word);
    if (words.count == 0) APPEND(&words, text);
    const int count = (int)words.count;
    APPEND(&words, NULL);
    const bool ok = arguments_parse(syntax, count, words.items, arguments, error);
    free(words.items);
    return ok;
}
