#include "bench/sweep/resume.h"

#include <string.h>

#include "bench/sweep/recorder.h"
#include "core/results_read.h"

bool resume_read(const Journal *journal, RowSet *rows, Error *error) {
    if (!recorder_columns(journal))
        return fail(error, EXIT_USAGE,
                    "%s was saved by another program or version, so rows cannot be added to it: resume the original, "
                    "or start a new run",
                    journal->path);
    if (journal->size == 0) return true;
    char *text = NULL;
    const bool ok =
        journal_read(journal, &text, error) && results_read(journal->path, text, journal->size, rows, error);
    free(text);
    for (size_t i = 1; ok && i < rows->rows.count; i++)
        if (strcmp(rows->rows.items[i].run_id, rows->rows.items[0].run_id) != 0)
            return fail(error, EXIT_USAGE, "%s holds several runs: resume the file of just one", journal->path);
    return ok;
}

static bool has_gpu(const Inventory *machine, const char *uuid) {
    for (size_t i = 0; i < machine->gpus.count; i++)
        if (strcmp(machine->survey.gpus[machine->gpus.items[i]].uuid, uuid) == 0) return true;
    return false;
}

// The first column in which a row disagrees with the machine, or NULL. A GPU's UUID tells machines apart better
// than a host's name does, since containers change theirs. A row that names no GPU suits a machine that has one now:
// its driver may have been mended.
static const char *difference(const Row *row, const Inventory *machine) {
    if (*row->gpu_uuid && !has_gpu(machine, row->gpu_uuid)) return "gpu_uuid";
    if (strcmp(row->cpu, machine->host.cpu) != 0) return "cpu";
    return !*row->gpu_uuid && strcmp(row->host, machine->host.name) != 0 ? "host" : NULL;
}

bool resume_check_machine(const RowSet *rows, const Inventory *machine, Error *error) {
    FOR_EACH (row, &rows->rows) {
        if (difference(row, machine))
            return fail(error, EXIT_USAGE,
                        "the file is from different hardware (its '%s' is not this machine's): resume it on %s, or "
                        "start a new run",
                        difference(row, machine), row->host);
        if (row->cores != machine->host.cores)
            return fail(
                error, EXIT_USAGE,
                "usable CPUs: %.0f in the file, %d now; restore OMP_NUM_THREADS, the affinity mask or the job's "
                "allocation, or start a new run",
                row->cores, machine->host.cores);
    }
    return true;
}
