// Finds the positions that were recorded under a name, by binary search.
#pragma once

#include "bench/user/scan/tokens.h"

typedef struct {
    const Token *name;
    size_t position;
} IndexEntry;

// Start it as {0}, append the entries, and sort it. Free `items` afterwards.
typedef LIST(IndexEntry) NameIndex;

void name_index_sort(NameIndex *index);

// Sets `first` to the entries for a name, which are in order of position, and returns how many there are.
size_t name_index_find(const NameIndex *index, const Token *name, const IndexEntry **first);
