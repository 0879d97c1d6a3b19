// The tables about several machines, which the study and `gemmlab compare` share. The caller frees each result.
#pragma once

#include "report/model/ranking.h"
#include "report/output/document.h"

// The machines ranked on a device, the best first. If there are over `limit`, one of each model and the last are kept.
MachineList ranked_machines(const Rankings *rankings, Device device, size_t limit);

// Each machine's hardware and scores, the best first, up to `limit` machines.
Table score_table(const Rankings *rankings, size_t limit);

// Each machine's place in each operation, and its speed as a share of the leader's.
Table ranking_table(const Rankings *rankings, Device device, size_t limit);
String ranking_title(Device device, Language language);

// Each machine's device, with its memory, bandwidth and arithmetic ceilings.
Table ceilings_side_by_side(const Rankings *rankings, Device device, size_t limit);
String ceilings_title(Device device, Language language);

// The throughputs that each score is the mean of.
Table score_points_table(const Rankings *rankings, Device device, size_t limit);
String score_points_title(Device device, Language language);

// What the scores and rankings rest on, and what they leave out.
Lines ranking_notes(const Rankings *rankings);

// Adds a device's ceilings, score points and ranking to a document.
void fleet_tables_write(Document *document, const Rankings *rankings, Device device, size_t limit);
