#include <strings.h>

#include "bench/cli/commands.h"
#include "bench/cli/study_options.h"
#include "report/study.h"

enum { OPTION_REPORT, OPTION_BASELINE, OPTION_TIME, OPTION_STUDY, OPTION_COUNT = OPTION_STUDY + STUDY_OPTION_COUNT };

static const Option options[OPTION_COUNT] = {
    [OPTION_REPORT] = {"report", "DIR", TR("the folder to write the study into")},
    [OPTION_BASELINE] = {"baseline", "VARIANT", TR("the variant that speed-ups divide by (default: serial)")},
    [OPTION_TIME] = {"time", "kernel|total", TR("a GPU's time: the kernel alone (default), or with transfers")},
    STUDY_OPTIONS(OPTION_STUDY),
};

static const char *const examples[] = {
    "gemmlab report results/ --report study",
    "gemmlab report run.csv --report study --lang ru --op gemm --baseline omp --time total",
    "gemmlab report run.csv --report study --op gemm --variant tiled --block 8x8,16x16,32x32",
    "gemmlab report run.csv --report study --title 'Lab 2' --author 'Group 31' --listing mine.cu",
    NULL,
};

static bool read_view(const Arguments *arguments, View *view, Error *error) {
    const char *time = arguments->values[OPTION_TIME], *baseline = arguments->values[OPTION_BASELINE];
    *view = view_default(error->language);
    view->filters = &arguments->filters;
    if (baseline) view->baseline = baseline;
    view->end_to_end = time && strcasecmp(time, "total") == 0;
    return !time || view->end_to_end || strcasecmp(time, "kernel") == 0 ||
           fail(error, EXIT_USAGE, "--time takes kernel or total, not '%s'", time);
}

static bool execute(const Arguments *arguments, ExitStatus *status, Error *error) {
    const char *folder = arguments->values[OPTION_REPORT];
    if (!folder) return fail(error, EXIT_USAGE, "say where to write the study, as in --report study");
    View view;
    Sources sources = {0};
    const bool ok = read_view(arguments, &view, error) &&
                    authorship_read(arguments, OPTION_STUDY, folder, &view.authorship, error) &&
                    sources_read(&sources, arguments->operands.items, arguments->operands.count, error) &&
                    study_write(&sources, &view, folder, error);
    if (sources.refusals.count) *status = EXIT_USAGE;
    sources_free(&sources);
    authorship_free(&view.authorship);
    return ok;
}

const CliCommand report_command = {
    {"report", "FILE|DIR...", TR("Turn results files into charts and a report to hand in."), options, OPTION_COUNT,
     true, examples},
    execute,
};
