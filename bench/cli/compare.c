#include "report/compare.h"

#include <math.h>

#include "bench/cli/commands.h"

enum { OPTION_FAIL_SLOWER, OPTION_COUNT };

static const Option options[OPTION_COUNT] = {
    [OPTION_FAIL_SLOWER] = {"fail-slower", "PERCENT",
                            TR("exit 1 if a point is slower than in the first file by more than this and its noise")},
};

static const char *const examples[] = {
    "gemmlab compare results/",
    "gemmlab compare before.csv after.csv --variant tuned --fail-slower 5",
    NULL,
};

static bool execute(const Arguments *arguments, ExitStatus *status, Error *error) {
    View view = view_default(error->language);
    view.filters = &arguments->filters;
    const char *limit = arguments->values[OPTION_FAIL_SLOWER];
    double percent = NAN;
    size_t regressions = 0;
    Sources sources = {0};
    const bool ok = (!limit || parse_amount(options[OPTION_FAIL_SLOWER].name, limit, &percent, error)) &&
                    sources_read(&sources, arguments->operands.items, arguments->operands.count, error) &&
                    compare_print(stdout, &sources, &view, percent / 100, &regressions, error);
    *status = sources.refusals.count ? EXIT_USAGE : regressions ? EXIT_FINDING : EXIT_OK;
    sources_free(&sources);
    return ok;
}

const CliCommand compare_command = {
    {"compare", "FILE|DIR...", TR("Score and rank machines or runs, and set each against the first file."), options,
     OPTION_COUNT, true, examples},
    execute,
};
