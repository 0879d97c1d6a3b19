// The points that have no time, or a doubtful one. They are counted and listed, and never hidden.
// The caller frees the tables and lines.
#pragma once

#include "core/reason.h"
#include "report/model/fleet.h"
#include "report/output/table.h"

// Start it as {0}.
typedef struct {
    size_t points, statuses[STATUS_COUNT], flags[FLAG_COUNT];
} Tally;

void tally_add(Tally *tally, const Machine *machine);
Tally tally_of(const Fleet *fleet);

// Such as "Points: 450 (verified: 440, skipped: 10). Flags (noisy: 31)."
String tally_text(const Tally *tally, Language language);

// Adds a sentence on each flag that was counted and needs one.
void flags_explain(const Tally *tally, Language language, Lines *lines);

// Such as "wrong: the result differs from the reference".
String failure_text(const Row *row, Language language);

// A row for each point without a time, skipped ones last: machine, point, outcome, note.
Table failures_table(const Fleet *fleet);

// A sentence for each thing that slows a whole machine: an OpenBLAS that was held to narrower instructions than the CPU
// has, a desktop on the GPU, or cores of two kinds.
Lines machine_notes(const Fleet *fleet);

// A row for each flag and variant, listing the sizes and settings.
Table flags_table(const Fleet *fleet);
