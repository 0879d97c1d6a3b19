// Where a run's rows, and its raw samples, are written.
#pragma once

#include "bench/sweep/journal.h"
#include "bench/worker/protocol/protocol.h"
#include "core/row.h"

// Start it as {0}, then open the journals. That of the samples is optional.
typedef struct {
    Journal results, samples;
} Recorder;

// How many columns a results file has: all, or only the first so many if an earlier version began it. 0 if its header
// is not one that gemmlab writes.
size_t recorder_columns(const Journal *results);

// Adds a line of the present columns to a results file, less those that the file lacks.
bool recorder_append(Journal *results, const char *line, Error *error);

// Fails if a journal that already has lines is not a file of its kind, or the disk has no room for the rows.
bool recorder_check(const Recorder *recorder, size_t rows, Error *error);

bool recorder_write(Recorder *recorder, const Row *row, const Outcome *outcome, Error *error);

void recorder_close(Recorder *recorder);
