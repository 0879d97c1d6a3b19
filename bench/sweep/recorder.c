#include "bench/sweep/recorder.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/files.h"
#include "core/list.h"
#include "core/results_write.h"

enum { ROW_BYTES = 700 };

bool recorder_check(const Recorder *recorder, size_t rows, Error *error) {
    if (recorder->samples.descriptor) {
        char *header = samples_header();
        const bool ours = journal_starts_like(&recorder->samples, header);
        free(header);
        if (!ours)
            return fail(error, EXIT_USAGE, "%s is not a file of samples: choose another name for --samples",
                        recorder->samples.path);
    }
    return journal_check_room(&recorder->results, rows * ROW_BYTES, error);
}

// The header goes out with the first lines, so that a file never exists without saying what run it is from.
static bool append(Journal *journal, char *(*make_header)(void), const char *lines, Error *error) {
    char *header = journal->size == 0 ? make_header() : NULL, *text = new_string("%s%s", header ? header : "", lines);
    const bool ok = journal_append(journal, text, error);
    free(header);
    free(text);
    return ok;
}

static bool write_samples(Journal *journal, const Row *row, const Outcome *outcome, Error *error) {
    char *lines = NULL;
    size_t size = 0;
    FILE *stream = text_stream(&lines, &size);
    for (size_t i = 0; i < outcome->time.count; i++) {
        char *line = samples_line(row, i + 1, outcome->samples[i]);
        fputs(line, stream);
        free(line);
    }
    const bool ok =
        fclose(stream) == 0 ? append(journal, samples_header, lines, error) : fail_to_write(journal->path, error);
    free(lines);
    return ok;
}

bool recorder_write(Recorder *recorder, const Row *row, const Outcome *outcome, Error *error) {
    char *line = results_line(row);
    const bool ok = append(&recorder->results, results_header, line, error);
    free(line);
    return ok && (!recorder->samples.descriptor || row->status != STATUS_OK ||
                  write_samples(&recorder->samples, row, outcome, error));
}

void recorder_close(Recorder *recorder) {
    journal_close(&recorder->results);
    journal_close(&recorder->samples);
}
