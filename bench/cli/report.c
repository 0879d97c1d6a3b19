#include "bench/cli/commands.h"
#include "core/results_read.h"

// Only checks the files so far.
static bool execute(const Arguments *arguments, ExitStatus *status, Error *error) {
    RowSet set = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->operands.count; i++)
        ok = results_read_file(arguments->operands.items[i], &set, error);
    row_set_free(&set);
    *status = EXIT_OK;
    return ok;
}

static const char *const examples[] = {NULL};

const CliCommand report_command = {{"report", "FILE|DIR...", "", .takes_filters = true, .examples = examples}, execute};
