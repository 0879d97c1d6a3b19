#include "bench/sweep/recorder.h"

#include "core/files.h"
#include "core/list.h"
#include "core/results_write.h"

enum { ROW_BYTES = 700 };

// The first `count` cells of a line, with a line ending. The caller frees it.
static char *first_cells(const char *line, size_t count) {
    int length = 0;
    for (bool quoted = false; line[length] && line[length] != '\r'; length++) {
        if (line[length] == '"') quoted = !quoted;
        if (line[length] == ',' && !quoted && --count == 0) break;
    }
    return new_string("%.*s\r\n", length, line);
}

// Columns are only ever added at the end, and a file cannot be resumed without those up to `cores`.
size_t recorder_columns(const Journal *results) {
    char *header = results_header();
    size_t found = 0;
    for (size_t count = column_count; !found && columns[count - 1].offset >= offsetof(Row, cores); count--) {
        char *earlier = first_cells(header, count);
        if (journal_starts_like(results, earlier)) found = count;
        free(earlier);
    }
    free(header);
    return found && results->size == 0 ? column_count : found; // a torn header is written afresh
}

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

bool recorder_append(Journal *results, const char *line, Error *error) {
    char *fitted = first_cells(line, recorder_columns(results));
    const bool ok = append(results, results_header, fitted, error);
    free(fitted);
    return ok;
}

static bool write_samples(Journal *journal, const Row *row, const Outcome *outcome, Error *error) {
    TextBuffer buffer;
    FILE *stream = text_open(&buffer);
    for (size_t i = 0; i < outcome->time.count; i++) {
        char *line = samples_line(row, i + 1, outcome->samples[i]);
        fputs(line, stream);
        free(line);
    }
    char *lines = text_close(&buffer);
    const bool ok = append(journal, samples_header, lines, error);
    free(lines);
    return ok;
}

bool recorder_write(Recorder *recorder, const Row *row, const Outcome *outcome, Error *error) {
    char *line = results_line(row);
    const bool ok = recorder_append(&recorder->results, line, error);
    free(line);
    return ok && (!recorder->samples.descriptor || row->status != STATUS_OK ||
                  write_samples(&recorder->samples, row, outcome, error));
}

void recorder_close(Recorder *recorder) {
    journal_close(&recorder->results);
    journal_close(&recorder->samples);
}
