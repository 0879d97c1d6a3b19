// Where a run's rows, and its raw samples, are written.
#pragma once

#include "bench/sweep/journal.h"
#include "bench/worker/protocol.h"
#include "core/row.h"

// Start it as {0}, then open the journals. That of the samples is optional.
typedef struct {
    Journal results, samples;
} Recorder;

// Fails if a journal that already has lines is not a file of its kind, or the disk has no room for the rows.
bool recorder_check(const Recorder *recorder, size_t rows, Error *error);

bool recorder_write(Recorder *recorder, const Row *row, const Outcome *outcome, Error *error);

void recorder_close(Recorder *recorder);
