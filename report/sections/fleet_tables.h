// The tables about several machines, which the study and `gemmlab compare` share. The caller frees each result.
#pragma once

#include "report/model/ranking.h"
#include "report/output/table.h"

// Each machine's hardware and scores, the best first, up to `limit` machines.
Table score_table(const Rankings *rankings, size_t limit);

// Each machine's place in each operation, and its speed as a share of the leader's.
Table ranking_table(const Rankings *rankings, Device device);
String ranking_title(Device device, Language language);

// What the scores and rankings rest on, and what they leave out.
Lines ranking_notes(const Rankings *rankings);
