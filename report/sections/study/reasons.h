// Why a kernel is as fast as it is, from what its row records: traffic, conflicts and occupancy.
#pragma once

#include "report/model/slice.h"

// Whether the row has the simulator's counts.
bool has_traffic_counts(const RowPoint *point);

// What is better in `fast` than in `slow`, as clauses such as "occupancy rises from 50% to 100%"; or "".
String reasons_between(const RowPoint *slow, const RowPoint *fast, Language language);

// Adds those as a sentence, if `fast` is the faster. `from` and `to` name the two.
void find_reasons(const RowPoint *slow, const RowPoint *fast, const char *from, const char *to, Language language,
                  Lines *lines);

// Adds a sentence on each thing that holds a GPU kernel back, the costliest first, and returns a name for that one,
// such as "low occupancy"; or NULL if nothing is known.
const char *find_obstacles(const Slice *slice, const SizeGroup *c, const RowPoint *point, Lines *lines);

// Adds what Nsight Compute counted, if it ran.
void find_counters(const RowPoint *point, Language language, Lines *lines);
