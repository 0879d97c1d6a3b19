// Runs that stopped early. Their missing points have no rows at all, so nothing else would show them.
#pragma once

#include "core/list.h"
#include "core/row.h"
#include "core/string_set.h"

// Adds a sentence for each run that has fewer rows than it planned, and its id to `runs`.
void unfinished_add(Lines *lines, StringSet *runs, const Row *rows, size_t count, Language language);
