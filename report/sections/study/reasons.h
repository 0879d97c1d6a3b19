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

// Something that holds a GPU kernel back. Both texts are in English, for tr().
typedef struct {
    const char *name, *cure; // such as "low occupancy", and what to do about it
} Obstacle;

// Adds sentences on the costliest obstacles, and returns the first of them, or NULL if none is known.
const Obstacle *find_obstacles(const Slice *slice, const SizeGroup *group, const RowPoint *point, Lines *lines);

// Whether uncoalesced access, bank conflicts or low occupancy keep a kernel from its ceiling.
bool has_flaw(const Slice *slice, const SizeGroup *group, const RowPoint *point);

// Adds what Nsight Compute counted, if it ran.
void find_counters(const RowPoint *point, Language language, Lines *lines);
